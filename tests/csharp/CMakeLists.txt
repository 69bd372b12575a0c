# `tools/dev csharp` runs these tests, since they need the .NET SDK.
lockstow_program(number_digests SOURCES number_digests.cpp LIBS lockstow::core)
lockstow_program(frame_bench SOURCES frame_bench.cpp LIBS lockstow::net)
set_target_properties(number_digests frame_bench PROPERTIES EXCLUDE_FROM_ALL ON)
