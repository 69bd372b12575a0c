#nullable enable
using System;

namespace Lockstow
{
    /// <summary>How a game records.</summary>
    [Flags]
    public enum RecordOptions
    {
        None = 0,

        /// <summary>Keeps every write with its cause, as for a golden replay.</summary>
        Changes = (int)Native.LOCKSTOW_RECORD_CHANGES,

        /// <summary>Holds frames back until <see cref="Game.ConfirmRecording"/>, so that they may be rewound.</summary>
        Rollback = (int)Native.LOCKSTOW_RECORD_ROLLBACK,
    }

    public abstract unsafe partial class Game
    {
        /// <summary>
        /// Between frames, and without a session: records every frame from here. A file that is there already is
        /// renamed.
        /// </summary>
        public void Record(string path, RecordOptions options = RecordOptions.None)
        {
            fixed (byte* text = Native.Utf8(path))
            {
                Native.Check(Native.lockstow_record_start(Handle, text, (uint)options));
            }
        }

        /// <summary>The same into new memory.</summary>
        public void Record(MemoryRecording memory, RecordOptions options = RecordOptions.None) =>
            Native.Check(Native.lockstow_record_to_buffer(Handle, memory.Handle, (uint)options));

        /// <summary>The same, keeping only the last so many seconds, for a bug report.</summary>
        public void RecordRecent(int seconds, RecordOptions options = RecordOptions.None) =>
            Native.Check(Native.lockstow_record_recent(Handle, Native.Unsigned(seconds), (uint)options));

        /// <summary>What <see cref="RecordRecent"/> has kept, as a complete replay. Recording goes on.</summary>
        public byte[] DumpRecent()
        {
            using var memory = new MemoryRecording();
            Native.Check(Native.lockstow_record_dump(Handle, memory.Handle));
            return memory.ToArray();
        }

        /// <summary>Records the held frames up to and including this one.</summary>
        public void ConfirmRecording(uint frame) => Native.Check(Native.lockstow_record_confirm(Handle, frame));

        /// <summary>Puts a mark on the last frame recorded.</summary>
        public void Mark(string text)
        {
            fixed (byte* bytes = Native.Utf8(text)) Native.Check(Native.lockstow_record_mark(Handle, bytes));
        }

        /// <summary>Writes the frames so far, or throws why recording stopped.</summary>
        public void FlushRecording() => Native.Check(Native.lockstow_record_flush(Handle));

        /// <summary>Completes the recording, or throws why it stopped. Without this it is marked incomplete.</summary>
        public void FinishRecording() => Native.Check(Native.lockstow_record_finish(Handle));
    }

    /// <summary>Bytes in memory, which one recording fills.</summary>
    public sealed unsafe class MemoryRecording : NativeObject
    {
        public MemoryRecording()
        {
            IntPtr handle;
            Own(Native.lockstow_buffer_new(&handle), &handle);
        }

        /// <summary>A copy of what it holds so far, which is a replay as a file would hold it.</summary>
        public byte[] ToArray() =>
            Native.Fetch<byte>(Handle,
                (buffer, bytes, room, size) => Native.lockstow_buffer_bytes(buffer, bytes, room, size));

        private protected override Status Free(IntPtr handle) => Native.lockstow_buffer_free(handle);
    }
}
