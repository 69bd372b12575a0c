#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Lockstow
{
    /// <summary>Holds still all that a struct points at, for the length of a call.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        private readonly List<IntPtr> _copies = new();

        public byte* Text(string? text) => Copy(Native.Utf8(text));

        public byte** Texts(IEnumerable<string> texts) =>
            (byte**)Copy(texts.Select(text => (IntPtr)Text(text)).ToArray());

        public T* Copy<T>(T[]? items) where T : unmanaged
        {
            if (items == null) return null;
            T* copy = (T*)Marshal.AllocHGlobal(checked((items.Length * sizeof(T)) + 1));
            _copies.Add((IntPtr)copy);
            for (int at = 0; at < items.Length; ++at) copy[at] = items[at];
            return copy;
        }

        public T* One<T>(T item) where T : unmanaged => Copy(new[] { item });

        public void Dispose()
        {
            _copies.ForEach(Marshal.FreeHGlobal);
            _copies.Clear();
        }
    }
}
