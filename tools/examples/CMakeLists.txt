lockstow_add_subfolders()
