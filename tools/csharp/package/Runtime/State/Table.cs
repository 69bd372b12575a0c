#nullable enable
using System;
using System.Collections.Generic;

namespace Lockstow
{
    /// <summary>
    /// State with at most one row for each key. A frame copies and hashes only the rows that it wrote. Read it at any
    /// time, and write to it only in <c>Start</c> and <c>Step</c>. Rows come and go as copies. It lasts as long as its
    /// game.
    /// </summary>
    public sealed unsafe class Table<TRow> where TRow : unmanaged
    {
        private readonly Game _game;
        private readonly IntPtr _table;

        internal Table(Game game, string name)
        {
            Layout<TRow>.Value.RequirePortable("");
            using var pins = new Pins();
            LockstowField row = Layout<TRow>.Value.ToNative(pins);
            IntPtr table;
            Native.Check(Native.lockstow_table_new(game.Handle, pins.Text(name), (nuint)sizeof(TRow), row.fields,
                row.field_count, &table));
            (_game, _table) = (game, table);
        }

        public int Count
        {
            get
            {
                nuint size;
                Native.Check(Native.lockstow_table_size(Handle, &size));
                return (int)size;
            }
        }

        private IntPtr Handle => _game.IsDisposed ? _game.Handle : _table;

        /// <summary>Setting adds the row or replaces it.</summary>
        public TRow this[ulong key]
        {
            get => TryGet(key, out TRow row) ? row : throw new KeyNotFoundException($"The table has no row {key}.");
            set => Native.Check(Native.lockstow_table_put(Handle, key, &value));
        }

        public bool Contains(ulong key) => TryGet(key, out _);

        public bool TryGet(ulong key, out TRow row)
        {
            void* found;
            Native.Check(Native.lockstow_table_find(Handle, key, &found));
            row = found != null ? Layout.Read<TRow>(found) : default;
            return found != null;
        }

        /// <summary>False if there was no such row.</summary>
        public bool Remove(ulong key)
        {
            Status status = Native.lockstow_table_erase(Handle, key);
            if (status != Status.NotFound) Native.Check(status);
            return status == Status.Ok;
        }

        /// <summary>The rows in order of their keys. The loop may add, change and remove rows as it goes.</summary>
        public Enumerator GetEnumerator() => new(this);

        public struct Enumerator
        {
            private readonly Table<TRow> _rows;
            private ulong? _next;

            internal Enumerator(Table<TRow> rows) => (_rows, _next, Current) = (rows, 0, default);

            public (ulong Key, TRow Row) Current { get; private set; }

            public bool MoveNext()
            {
                ulong key = 0;
                nuint found = 0;
                if (_next is ulong first)
                {
                    Native.Check(Native.lockstow_table_keys(_rows.Handle, first, &key, 1, &found));
                }
                if (found == 0) return false;
                Current = (key, _rows[key]);
                _next = key == ulong.MaxValue ? null : key + 1;
                return true;
            }
        }
    }
}
