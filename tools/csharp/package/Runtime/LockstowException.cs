#nullable enable
using System;

namespace Lockstow
{
    /// <summary>A call that failed. A command that the rules refuse is no failure: see its outcome.</summary>
    public sealed class LockstowException : Exception
    {
        public LockstowException(Status status, string message, Exception? cause = null) : base(message, cause) =>
            Status = status;

        public Status Status { get; }
    }
}
