#nullable enable
using System;

namespace Lockstow
{
    /// <summary>The id of something that content defines, such as an <see cref="ItemId"/>.</summary>
    public interface IDefinitionId
    {
        internal string Domain { get; }

        internal ulong Number { get; }
    }

    internal static unsafe class Names
    {
        /// <summary>Enough stack for a name to reach the library without garbage.</summary>
        public const int Room = 256;

        public static ulong Id(string name)
        {
            fixed (byte* text = Native.Utf8(name ?? throw new ArgumentNullException(nameof(name)), stackalloc byte[Room]))
            {
                return Native.lockstow_id(text);
            }
        }

        public static uint ShortId(string name)
        {
            fixed (byte* text = Native.Utf8(name ?? throw new ArgumentNullException(nameof(name)), stackalloc byte[Room]))
            {
                return Native.lockstow_short_id(text);
            }
        }
    }
}
