#nullable enable
using System;
using System.Text;

namespace Lockstow
{
    /// <summary>
    /// Checked content: items, containers and key bindings. It never changes, and threads may share it. Games keep
    /// the content that they were made with, so it may be disposed of at any time.
    /// </summary>
    public sealed unsafe partial class Content : NativeObject
    {
        internal Content(IntPtr borrowed) => Borrow(borrowed);

        private Content(Status status, IntPtr* handle) => Own(status, handle);

        public static Content Parse(string toml)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(toml);
            IntPtr handle;
            fixed (byte* text = bytes)
            {
                return new(Native.lockstow_content_parse(text, (nuint)bytes.Length, &handle), &handle);
            }
        }

        public static Content Read(string path)
        {
            IntPtr handle;
            fixed (byte* text = Native.Utf8(path)) return new(Native.lockstow_content_read(text, &handle), &handle);
        }

        private protected override Status Free(IntPtr handle)
        {
            Native.lockstow_content_free(handle);
            return Status.Ok;
        }
    }
}
