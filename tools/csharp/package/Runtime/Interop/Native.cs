#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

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

        /// <summary>A call that gives text in the caller's buffer.</summary>
        public delegate Status TextCall(byte* text, nuint capacity, nuint* size);

        public static void Check(Status status)
        {
            if (status != Status.Ok) throw new LockstowException(status, Text(lockstow_error()));
        }

        public static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        public static string Text(TextCall call)
        {
            nuint size;
            Check(call(null, 0, &size));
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
    }
}
