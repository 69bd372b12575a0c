# `tools/dev csharp` runs these tests, since they need the .NET SDK.
lockstow_program(number_digests SOURCES number_digests.cpp LIBS lockstow::core)
set_target_properties(number_digests PROPERTIES EXCLUDE_FROM_ALL ON)
