#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Lockstow
{
    /// <summary>
    /// One seat's input for one frame. It may come from another machine, so it may be any bytes at all.
    /// </summary>
    public readonly unsafe ref struct SeatInput
    {
        private readonly LockstowInput _raw;

        internal SeatInput(LockstowInput raw) => _raw = raw;

        /// <summary>False for a seat with nobody in it.</summary>
        public bool IsPresent => _raw.present != 0;

        public ReadOnlySpan<byte> Bytes => new(_raw.data, (int)_raw.size);

        /// <summary>
        /// The input as a struct, which is all zero if the size is wrong. Its bools are true or false, but its numbers
        /// and enums may have any value.
        /// </summary>
        public T As<T>() where T : unmanaged => (int)_raw.size == sizeof(T) ? Layout.Read<T>(_raw.data) : default;

        /// <summary>For an input that is a list: how many whole commands of this type it holds.</summary>
        public int CountOf<T>() where T : unmanaged => Bytes.Length / sizeof(T);

        /// <summary>For an input that is a list: one of its commands.</summary>
        public T At<T>(int index) where T : unmanaged => (uint)index < (uint)CountOf<T>()
            ? Layout.Read<T>((T*)_raw.data + index)
            : throw new ArgumentOutOfRangeException(nameof(index));
    }

    /// <summary>Every seat's input for one frame.</summary>
    public readonly unsafe ref struct Inputs
    {
        private readonly LockstowInput* _seats;

        internal Inputs(LockstowInput* seats, int players)
        {
            _seats = seats;
            Players = players;
        }

        public int Players { get; }

        internal LockstowInput* InC => _seats;

        public SeatInput this[int player] =>
            (uint)player < (uint)Players ? new(_seats[player]) : throw new ArgumentOutOfRangeException(nameof(player));

        /// <summary>For <c>foreach</c>: each player who is present, with their <see cref="SeatInput.As{T}"/>.</summary>
        public TypedInputs<T> As<T>() where T : unmanaged => new(this);
    }

    /// <summary>See <see cref="Inputs.As{T}"/>.</summary>
    public ref struct TypedInputs<T> where T : unmanaged
    {
        private readonly Inputs _inputs;
        private int _player;

        internal TypedInputs(Inputs inputs)
        {
            _inputs = inputs;
            _player = -1;
        }

        public readonly (int Player, T Input) Current => (_player, _inputs[_player].As<T>());

        public readonly TypedInputs<T> GetEnumerator() => this;

        public bool MoveNext()
        {
            while (++_player < _inputs.Players)
            {
                if (_inputs[_player].IsPresent) return true;
            }
            return false;
        }
    }

    /// <summary>Takes an input that the game makes up. Each write adds to it.</summary>
    public readonly unsafe ref struct InputWriter
    {
        private readonly IntPtr _writer;
        private readonly bool _allowsFloats;

        internal InputWriter(IntPtr writer, bool allowsFloats) => (_writer, _allowsFloats) = (writer, allowsFloats);

        public void Write<T>(T input) where T : unmanaged => WriteBytes(Layout<T>.Prepare(&input, _allowsFloats));

        public void WriteBytes(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* data = &MemoryMarshal.GetReference(bytes))
            {
                Native.Check(Native.lockstow_write(_writer, data, (nuint)bytes.Length));
            }
        }
    }
}
