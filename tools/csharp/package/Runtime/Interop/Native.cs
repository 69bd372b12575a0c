#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Lockstow
{
    /// <summary>The C API. Its declarations are generated; here is what every call to it needs.</summary>
    internal static unsafe partial class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "lockstow_c";
#endif
        private const int UsualText = 256;

        /// <summary>A call that gives text in the caller's buffer.</summary>
        public delegate Status TextCall(byte* text, nuint capacity, nuint* size);

        /// <summary>A call that gives a list in the caller's buffer.</summary>
        public delegate Status ListCall<T>(IntPtr handle, T* items, nuint capacity, nuint* size) where T : unmanaged;

        /// <summary>Throws what a callback threw during the call, or else the call's own error.</summary>
        [MethodImpl(AggressiveInlining)]
        public static void Check(Status status)
        {
            Callbacks.Rethrow();
            if (status != Status.Ok) throw Failure(status);
        }

        public static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        public static string Text(TextCall call)
        {
            byte* room = stackalloc byte[UsualText];
            nuint size;
            Status status = call(room, UsualText, &size);
            if (status != Status.TooSmall)
            {
                Check(status);
                return Encoding.UTF8.GetString(room, (int)size);
            }
            fixed (byte* text = new byte[size + 1])
            {
                Check(call(text, size + 1, &size));
                return Encoding.UTF8.GetString(text, (int)size);
            }
        }

        /// <summary>The text with its closing zero, for <c>fixed</c>. Null stays null.</summary>
        public static byte[]? Utf8(string? text)
        {
            if (text == null) return null;
            if (text.Contains('\0')) throw new ArgumentException("The text has a zero character in it.", nameof(text));
            return Encoding.UTF8.GetBytes(text + '\0');
        }

        /// <summary>The same with no garbage, if it fits in <paramref name="room"/>.</summary>
        public static Span<byte> Utf8(string? text, Span<byte> room)
        {
            if (text == null || text.Length * 3 >= room.Length) return Utf8(text);
            // Names are short and nearly always ASCII, and for those Mono's encoder takes longer than most calls do.
            int size = 0;
            for (; size < text.Length && text[size] is > '\0' and < '\x80'; ++size) room[size] = (byte)text[size];
            if (size < text.Length && text.Contains('\0')) return Utf8(text);
            room[size < text.Length ? Encoding.UTF8.GetBytes(text, room) : size] = 0;
            return room;
        }

        public static string? TextOrNull(byte* text) => text == null ? null : Text(text);

        /// <summary>Fetches a list into a buffer that is kept, and grown when it must be.</summary>
        public static ArraySegment<T> Fetch<T>(IntPtr handle, ListCall<T> call, ref T[] buffer) where T : unmanaged
        {
            nuint size;
            Status status;
            fixed (T* items = buffer) status = call(handle, items, (nuint)buffer.Length, &size);
            if (status != Status.TooSmall) Check(status);
            if (size <= (nuint)buffer.Length) return new ArraySegment<T>(buffer, 0, (int)size);
            buffer = new T[Math.Max(checked((int)size), 2 * buffer.Length)];
            return Fetch(handle, call, ref buffer);
        }

        /// <summary>A list that fits the <paramref name="guess"/> takes one call, and not two.</summary>
        public static T[] Fetch<T>(IntPtr handle, ListCall<T> call, int guess = 0) where T : unmanaged
        {
            T[] buffer = guess != 0 ? new T[guess] : Array.Empty<T>();
            ArraySegment<T> items = Fetch(handle, call, ref buffer);
            return items.Count == buffer.Length ? buffer : items.ToArray();
        }

        public static byte[] Copy(void* data, nuint size) => new Span<byte>(data, (int)size).ToArray();

        public static byte Flag(bool value) => value ? (byte)1 : (byte)0;

        public static uint Unsigned(int value) =>
            value >= 0 ? (uint)value : throw new ArgumentOutOfRangeException(nameof(value), value, "It is negative.");

        public static long Microseconds(TimeSpan time) => time.Ticks / 10;

        public static TimeSpan Time(long microseconds) => new(microseconds * 10);

        public static uint Milliseconds(TimeSpan time) => checked((uint)Math.Ceiling(time.TotalMilliseconds));

        private static LockstowException Failure(Status status) => new(status, Text(lockstow_error()));
    }
}
