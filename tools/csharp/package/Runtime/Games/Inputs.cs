#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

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
        // Mono copies a struct by whole words, and a processor waits if a word was just written in part.
        private readonly LockstowInput* _seats;
        private readonly nint _players;

        [MethodImpl(AggressiveInlining)]
        internal Inputs(LockstowInput* seats, int players)
        {
            _seats = seats;
            _players = players;
        }

        public int Players => (int)_players;

        internal LockstowInput* InC => _seats;

        public SeatInput this[int player] =>
            (uint)player < (uint)Players ? new(_seats[player]) : throw new ArgumentOutOfRangeException(nameof(player));

        /// <summary>For <c>foreach</c>: each player who is present, with their <see cref="SeatInput.As{T}"/>.</summary>
        public TypedInputs<T> As<T>() where T : unmanaged => new(_seats, _players);
    }

    /// <summary>See <see cref="Inputs.As{T}"/>.</summary>
    public unsafe ref struct TypedInputs<T> where T : unmanaged
    {
        private readonly LockstowInput* _seats;
        private readonly nint _players;
        private nint _player;

        [MethodImpl(AggressiveInlining)]
        internal TypedInputs(LockstowInput* seats, nint players)
        {
            _seats = seats;
            _players = players;
            _player = -1;
        }

        public readonly PlayerInput<T> Current
        {
            [MethodImpl(AggressiveInlining)]
            get => (nuint)_player < (nuint)_players
                ? new(_seats + _player, _player)
                : throw new InvalidOperationException("There is no current input.");
        }

        public readonly TypedInputs<T> GetEnumerator() => this;

        [MethodImpl(AggressiveInlining)]
        public bool MoveNext()
        {
            while (++_player < _players)
            {
                if (_seats[_player].present != 0) return true;
            }
            return false;
        }
    }

    /// <summary>A player and their input, as in <c>var (player, input)</c>.</summary>
    public readonly unsafe ref struct PlayerInput<T> where T : unmanaged
    {
        private readonly LockstowInput* _seat;
        private readonly nint _player;

        [MethodImpl(AggressiveInlining)]
        internal PlayerInput(LockstowInput* seat, nint player)
        {
            _seat = seat;
            _player = player;
        }

        public int Player => (int)_player;

        /// <inheritdoc cref="SeatInput.As{T}"/>
        public T Input
        {
            [MethodImpl(AggressiveInlining)]
            get => (int)_seat->size == sizeof(T) ? Layout.Read<T>(_seat->data) : default;
        }

        [MethodImpl(AggressiveInlining)]
        public void Deconstruct(out int player, out T input)
        {
            player = Player;
            input = Input;
        }
    }

    /// <summary>Takes an input that the game makes up. Each write adds to it.</summary>
    public readonly unsafe ref struct InputWriter
    {
        private readonly IntPtr _writer;
        private readonly bool _allowsFloats;

        internal InputWriter(IntPtr writer, bool allowsFloats) => (_writer, _allowsFloats) = (writer, allowsFloats);

        public void Write<T>(T input) where T : unmanaged
        {
            Layout<T>.Prepare(&input, _allowsFloats);
            WriteBytes(new ReadOnlySpan<byte>(&input, sizeof(T)));
        }

        public void WriteBytes(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* data = &MemoryMarshal.GetReference(bytes))
            {
                Native.Check(Native.lockstow_write(_writer, data, (nuint)bytes.Length));
            }
        }
    }
}
