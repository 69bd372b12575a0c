lockstow_tests(net session lockstow::net)
