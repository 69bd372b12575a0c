#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Lockstow
{
    /// <summary>Commands joined end to end: one player's input for a frame. Clear and reuse it to make no garbage.</summary>
    public sealed class CommandList
    {
        private byte[] _bytes = new byte[256];
        private int _size;

        /// <summary>The input. It lasts until the list next changes.</summary>
        public ReadOnlyMemory<byte> Bytes => new(_bytes, 0, _size);

        public CommandList Add<T>(T command) where T : ICommand => AddBytes(Arguments.Encode(command));

        /// <summary>Adds what <see cref="World.Encode"/> gave.</summary>
        public CommandList AddBytes(ReadOnlySpan<byte> command)
        {
            if (_size + command.Length > _bytes.Length) Array.Resize(ref _bytes, 2 * (_size + command.Length));
            command.CopyTo(_bytes.AsSpan(_size));
            _size += command.Length;
            return this;
        }

        public void Clear() => _size = 0;
    }

    public abstract unsafe partial class Game
    {
        private CommandList? _joinedInputs;

        /// <summary>Runs a frame with a list of the rules' commands for each of the first seats, and gives its hash.</summary>
        public ulong Advance(params CommandList[] inputs)
        {
            if (inputs.Length > Seats.Most) throw new ArgumentException("There are more inputs than seats.", nameof(inputs));
            (_joinedInputs ??= new CommandList()).Clear();
            foreach (CommandList input in inputs) _joinedInputs.AddBytes(input.Bytes.Span);
            LockstowInput* seats = stackalloc LockstowInput[inputs.Length];
            fixed (byte* joined = &MemoryMarshal.GetReference(_joinedInputs.Bytes.Span))
            {
                for (int seat = 0, start = 0; seat < inputs.Length; start += inputs[seat++].Bytes.Length)
                {
                    seats[seat] = new() { present = 1, data = joined + start, size = (nuint)inputs[seat].Bytes.Length };
                }
                return Advance(seats, inputs.Length);
            }
        }
    }

    public sealed partial class Session
    {
        /// <summary>Sends one of the rules' commands, and gives the frame that will apply it on every peer.</summary>
        public uint Submit<T>(T command, int local = 0) where T : ICommand =>
            SubmitBytes(Arguments.Encode(command), local);
    }

    public readonly partial struct SessionEvent
    {
        /// <summary>The rules' event, or null for one of your own.</summary>
        public RulesEvent? Rules => IsFromRules ? new RulesEvent(RawRules) : null;
    }
}
