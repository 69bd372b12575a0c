#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Lockstow
{
    /// <summary>One of the rules' commands, such as <see cref="Give"/>. For one of your own, use a transaction.</summary>
    public interface ICommand
    {
        /// <summary>Whether only the game's own code may issue it, unless cheats are on.</summary>
        bool NeedsAuthority { get; }

        /// <summary>Adds its fields, and gives its verb.</summary>
        internal IntPtr Describe(Arguments arguments);
    }

    /// <summary>Hands a command's fields to the library, which makes the wire form. Each thread reuses one.</summary>
    internal sealed unsafe class Arguments
    {
        [ThreadStatic]
        private static Arguments? _ofThread;

        private LockstowArgument[] _list = new LockstowArgument[16];
        private int _count;

        /// <summary>The bytes of text and saves. Until it is pinned, an argument's <c>data</c> is an offset in it.</summary>
        private byte[] _data = new byte[64];
        private int _dataSize;
        private byte[] _wire = new byte[256];

        /// <summary>The wire form, which lasts until this thread encodes another command.</summary>
        public static Span<byte> Encode<T>(T command) where T : ICommand
        {
            Arguments arguments = _ofThread ??= new Arguments();
            arguments._count = arguments._dataSize = 0;
            return arguments.Build(command.Describe(arguments));
        }

        /// <summary>A verb or a field's name as C text, for as long as the program runs.</summary>
        public static IntPtr Keep(string word) => Marshal.StringToHGlobalAnsi(word);

        public static uint NotNegative(int number, string name) =>
            number >= 0 ? (uint)number : throw new ArgumentOutOfRangeException(name, number, "It must not be negative.");

        public void Add(IntPtr field, ulong value) => Put(field, new() { value = value });

        public void Add(IntPtr field, bool flag) => Add(field, flag ? 1UL : 0UL);

        public void Add(IntPtr field, Direction direction) => Add(field, (ulong)direction);

        public void Add(IntPtr field, Fixed number) => Put(field, new() { x = number.Raw });

        public void Add(IntPtr field, Vec2 point) => Put(field, new() { x = point.X.Raw, y = point.Y.Raw });

        public void AddCount(IntPtr field, int? count)
        {
            if (count is int given) Add(field, NotNegative(given, given < 0 ? Native.Text((byte*)field) : ""));
        }

        public void AddPlayer(IntPtr field, int? player) => Add(field, World.Issuer(player));

        public void Add(IntPtr field, Address? address)
        {
            if (address is Address given) Put(field, given.Argument);
        }

        public void Add(IntPtr field, in StackRef? stack)
        {
            if (stack is StackRef given) Add(field, given);
        }

        public void Add(IntPtr field, in StackRef stack)
        {
            Put(field, stack.Name);
            Add(field, stack.Within);
        }

        public void Add(IntPtr field, Address address) => Put(field, address.Argument);

        public void Add(IntPtr field, in Target target)
        {
            Put(field, target.Name);
            Add(field, target.Within);
        }

        public void Add(IntPtr field, in Within within)
        {
            if (within.Innermost is LockstowArgument innermost) Put(field, innermost);
            foreach (LockstowArgument holder in within.Outer ?? Array.Empty<LockstowArgument>()) Put(field, holder);
            if (!within.Owner.IsNone) Put(field, new() { form = (uint)ArgumentForm.Of, value = within.Owner.Value });
        }

        public void Add(IntPtr field, Trait[]? traits)
        {
            foreach (Trait trait in traits ?? Array.Empty<Trait>())
            {
                Put(field, new() { value = trait.Id.Value, x = trait.Value.Raw });
            }
        }

        public void Add(IntPtr field, string? text)
        {
            if (text == null) return;
            int start = PutData(field, Encoding.UTF8.GetByteCount(text));
            Encoding.UTF8.GetBytes(text, 0, text.Length, _data, start);
        }

        public void Add(IntPtr field, byte[]? bytes)
        {
            if (bytes == null) return;
            int start = PutData(field, bytes.Length);
            bytes.CopyTo(_data, start);
        }

        private void Put(IntPtr field, in LockstowArgument argument)
        {
            if (_count == _list.Length) Array.Resize(ref _list, 2 * _count);
            _list[_count] = argument;
            _list[_count++].field = (byte*)field;
        }

        /// <summary>Adds an argument with room for its bytes, and says where they start.</summary>
        private int PutData(IntPtr field, int size)
        {
            int start = _dataSize;
            _dataSize += size;
            if (_dataSize > _data.Length) Array.Resize(ref _data, _dataSize);
            Put(field, new() { data = (void*)start, size = (nuint)size });
            return start;
        }

        private Span<byte> Build(IntPtr verb)
        {
            fixed (LockstowArgument* list = _list)
            fixed (byte* data = _data)
            {
                for (int index = 0; index < _count; ++index) list[index].data = data + (nuint)list[index].data;
                for (nuint size; ; _wire = new byte[size])
                {
                    fixed (byte* wire = _wire)
                    {
                        Status status = Native.lockstow_build_command(
                            (byte*)verb, list, (nuint)_count, wire, (nuint)_wire.Length, &size);
                        if (status == Status.TooSmall) continue;
                        Native.Check(status);
                        return _wire.AsSpan(0, (int)size);
                    }
                }
            }
        }
    }
}
