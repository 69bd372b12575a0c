#pragma once

#include "handles.hpp"

namespace lockstow::c_api {

/// A sink that appends to a buffer, and may outlive its handle. It fails the call unless the buffer is empty.
std::unique_ptr<Sink> buffer_sink(LockstowBuffer* buffer);

}  // namespace lockstow::c_api
