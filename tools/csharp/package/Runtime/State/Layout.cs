#nullable enable
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Lockstow
{
    /// <summary>How a struct lies in memory.</summary>
    internal sealed unsafe class Layout
    {
        private const string OneBuild = "If every player runs the same binary, set GameInfo.OneBuild instead.";

        private readonly Member _whole;
        private readonly int[] _bools;
        private readonly int[] _padding;
        private readonly bool _needsCleaning;
        private readonly string? _float;
        private readonly string? _beforePadding;

        public Layout(Member whole, int size)
        {
            (_whole, Size) = (whole, size);
            var owners = new Member?[size];
            whole.ForEachNumber((number, offset) => Array.Fill(owners, number, offset, number.Size));
            _bools = Enumerable.Range(0, size).Where(at => owners[at]?.Kind == FieldKind.Bool).ToArray();
            _padding = Enumerable.Range(0, size).Where(at => owners[at] == null).ToArray();
            _needsCleaning = _bools.Length + _padding.Length != 0;
            _float = Array.Find(owners, owner => owner?.Kind == FieldKind.Float)?.Label;
            if (_padding.Length != 0)
            {
                _beforePadding = _padding[0] == 0 ? "the start of " + whole.Label : owners[_padding[0] - 1]!.Label;
            }
        }

        public int Size { get; }

        /// <summary>Reads bytes that may be anything, and need not be aligned.</summary>
        [MethodImpl(AggressiveInlining)]
        public static T Read<T>(void* bytes) where T : unmanaged
        {
            T value = default;
            // A struct's alignment divides its size, and is at most 8.
            int alignment = (sizeof(T) | 8) & -(sizeof(T) | 8);
            if (((int)bytes & (alignment - 1)) == 0) value = *(T*)bytes;
            else Copy((byte*)bytes, (byte*)&value, sizeof(T));
            Layout<T>.Value.Clean((byte*)&value);
            return value;
        }

        /// <summary>Throws if the struct has floats or padding.</summary>
        public void RequirePortable(string otherwise = OneBuild)
        {
            RequireNoFloats(otherwise);
            if (_beforePadding == null) return;
            throw new NotSupportedException(
                $"There is padding after {_beforePadding}, whose bytes may differ between machines. Put " +
                "[StructLayout(LayoutKind.Sequential, Pack = 1)] on the struct that has it, " +
                $"or fill it with fields. {otherwise}".TrimEnd());
        }

        public void RequireNoFloats(string otherwise = OneBuild)
        {
            if (_float == null) return;
            throw new NotSupportedException(
                $"{_float} is a floating-point number, whose results differ between machines. " +
                $"Use Fixed. {otherwise}".TrimEnd());
        }

        /// <summary>Zeroes the padding, and makes each bool 0 or 1.</summary>
        [MethodImpl(AggressiveInlining)]
        public void Clean(byte* bytes)
        {
            if (_needsCleaning) CleanEach(bytes);
        }

        /// <summary>A lone number or array is described as a struct with one field.</summary>
        public LockstowField ToNative(Pins pins)
        {
            LockstowField whole = _whole.ToNative(pins, 0);
            if (_whole.Kind == FieldKind.Struct && _whole.Count == 0) return whole;
            whole.name = pins.Text("value");
            return new LockstowField { fields = pins.One(whole), field_count = 1 };
        }

        // For the few bytes of an input, a loop is quicker than Mono's own copy.
        [MethodImpl(AggressiveInlining)]
        private static void Copy(byte* from, byte* to, int size)
        {
            if (size > 16) Buffer.MemoryCopy(from, to, size, size);
            else for (int at = 0; at < size; ++at) to[at] = from[at];
        }

        private void CleanEach(byte* bytes)
        {
            foreach (int at in _padding) bytes[at] = 0;
            foreach (int at in _bools) bytes[at] = Native.Flag(bytes[at] != 0);
        }
    }

    /// <summary>The layout of <typeparamref name="T"/>, found once by reflection.</summary>
    internal static unsafe class Layout<T> where T : struct
    {
        private static Layout? _value;

        public static Layout Value
        {
            [MethodImpl(AggressiveInlining)]
            get => _value ??= Describe();
        }

        /// <summary>Makes an input or an event fit to send.</summary>
        public static void Prepare(void* value, bool allowsFloats)
        {
            Layout layout = Value;
            if (!allowsFloats) layout.RequireNoFloats();
            layout.Clean((byte*)value);
        }

        private static Layout Describe()
        {
            Member.RequirePlain(typeof(T), typeof(T).Name);
            Member whole = Member.Describe(typeof(T), Array.Empty<FieldInfo>(), typeof(T).Name, Locate);
            return new Layout(whole, MemoryMarshal.AsBytes(new T[1].AsSpan()).Length);
        }

        // No call gives a field's place in managed memory on every runtime, so set the field and look for it.
        private static int Locate(FieldInfo[] path, object marker)
        {
            for (int depth = path.Length - 1; depth >= 0; --depth)
            {
                object outer = RuntimeHelpers.GetUninitializedObject(path[depth].DeclaringType!);
                path[depth].SetValue(outer, marker);
                marker = outer;
            }
            var marked = new T[1];
            marked.SetValue(marker, 0);
            return MemoryMarshal.AsBytes(marked.AsSpan()).IndexOf((byte)1);
        }
    }
}
