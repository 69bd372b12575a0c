#nullable enable

namespace Lockstow
{
    /// <summary>
    /// Your own values in content: <c>[item.NAME.data]</c> and <c>[item.NAME.display]</c>. A key is in any letter case.
    /// Each gives null if there is no such item or key, and throws if the value is of the other sort. As a number, true
    /// is 1 and false is 0.
    /// </summary>
    public static unsafe class ItemValues
    {
        public static Fixed? DataNumber(this Content content, ItemId item, string key) =>
            Number(content, item, key, display: false);

        public static string? DataText(this Content content, ItemId item, string key) =>
            Text(content, item, key, display: false);

        /// <summary><c>display</c> may differ between players, so never read it in a step.</summary>
        public static Fixed? DisplayNumber(this Content content, ItemId item, string key) =>
            Number(content, item, key, display: true);

        /// <summary><c>display</c> may differ between players, so never read it in a step.</summary>
        public static string? DisplayText(this Content content, ItemId item, string key) =>
            Text(content, item, key, display: true);

        private static Fixed? Number(Content content, ItemId item, string key, bool display)
        {
            long raw;
            fixed (byte* name = Native.Utf8(key, stackalloc byte[Names.Room]))
            {
                Status status = display
                    ? Native.lockstow_display_number(content.Handle, item.Value, name, &raw)
                    : Native.lockstow_data_number(content.Handle, item.Value, name, &raw);
                if (status == Status.NotFound) return null;
                Native.Check(status);
            }
            return Fixed.FromRaw(raw);
        }

        private static string? Text(Content content, ItemId item, string key, bool display)
        {
            Status Ask(byte* text, nuint room, nuint* size)
            {
                fixed (byte* name = Native.Utf8(key, stackalloc byte[Names.Room]))
                {
                    return display
                        ? Native.lockstow_display_text(content.Handle, item.Value, name, text, room, size)
                        : Native.lockstow_data_text(content.Handle, item.Value, name, text, room, size);
                }
            }
            nuint length;
            return Ask(null, 0, &length) == Status.NotFound ? null : Native.Text(Ask);
        }
    }
}
