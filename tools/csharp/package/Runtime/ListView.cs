#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Lockstow
{
    /// <summary>A list that is read on every frame. A <c>foreach</c> over it makes no garbage, and is quick on Mono.</summary>
    public sealed class ListView<T> : IReadOnlyList<T>
    {
        private T[] _items;

        internal ListView(params T[] items) => (_items, Count) = (items, items.Length);

        public int Count { get; private set; }

        public T this[int index] =>
            (uint)index < (uint)Count ? _items[index] : throw new ArgumentOutOfRangeException(nameof(index));

        [MethodImpl(AggressiveInlining)]
        public Enumerator GetEnumerator() => new() { List = this };

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => ((IEnumerable<T>)new ArraySegment<T>(_items, 0, Count)).GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => ((IEnumerable<T>)this).GetEnumerator();

        /// <summary>Sets the count, and gives the array to fill.</summary>
        [MethodImpl(AggressiveInlining)]
        internal T[] Refill(int count)
        {
            if (_items.Length < count) _items = new T[2 * count];
            Count = count;
            return _items;
        }

        public struct Enumerator
        {
            internal ListView<T> List;
            private nint _next;

            public readonly T Current
            {
                [MethodImpl(AggressiveInlining)]
                get => List._items[_next - 1];
            }

            [MethodImpl(AggressiveInlining)]
            public bool MoveNext() => _next++ < List.Count;
        }
    }
}
