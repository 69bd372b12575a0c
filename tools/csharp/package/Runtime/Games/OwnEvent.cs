#nullable enable
using System;
using System.Reflection;

namespace Lockstow
{
    /// <summary>Makes a struct one of your game's events. Give each its own number, below 0xFF00.</summary>
    [AttributeUsage(AttributeTargets.Struct)]
    public sealed class GameEventAttribute : Attribute
    {
        public GameEventAttribute(ushort type) => Type = type;

        public ushort Type { get; }
    }

    /// <summary>Something that your game's <c>Step</c> emitted. It lasts as long as the list that it came in.</summary>
    public readonly unsafe struct OwnEvent
    {
        internal OwnEvent(uint type, ArraySegment<byte> bytes) => (Type, Bytes) = (type, bytes);

        /// <summary>The number in its <see cref="GameEventAttribute"/>.</summary>
        public uint Type { get; }

        public ArraySegment<byte> Bytes { get; }

        /// <summary>Whether it is of this type, and if so a copy that is yours to keep.</summary>
        public bool Is<TEvent>(out TEvent happened) where TEvent : unmanaged
        {
            happened = default;
            if (Type != EventType<TEvent>.Value || Bytes.Count != sizeof(TEvent)) return false;
            fixed (byte* bytes = Bytes.AsSpan()) happened = Layout.Read<TEvent>(bytes);
            return true;
        }
    }

    internal static class EventType<TEvent>
    {
        private static readonly GameEventAttribute? Marked = typeof(TEvent).GetCustomAttribute<GameEventAttribute>();

        public static uint Value => Marked?.Type ??
            throw new InvalidOperationException(
                $"{typeof(TEvent).Name} is not an event. Mark it with [GameEvent(NUMBER)].");
    }

    /// <summary>Copies of native bytes, in memory that is used again after each <see cref="Clear"/>.</summary>
    internal sealed unsafe class ByteStore
    {
        private byte[] _bytes = new byte[256];
        private int _used;

        public void Clear() => _used = 0;

        public ArraySegment<byte> Add(void* data, nuint size)
        {
            // Earlier copies keep the array that they are in.
            if (_used + (int)size > _bytes.Length) _bytes = new byte[2 * (_used + (int)size)];
            var copy = new ArraySegment<byte>(_bytes, _used, (int)size);
            new Span<byte>(data, copy.Count).CopyTo(copy);
            _used += copy.Count;
            return copy;
        }
    }
}
