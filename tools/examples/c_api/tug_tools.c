#include "tug.h"

int main(int argc, char** argv) { return lockstow_main(&tug_type, argc, argv); }
