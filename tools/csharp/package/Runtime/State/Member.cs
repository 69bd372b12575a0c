#nullable enable
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;

namespace Lockstow
{
    /// <summary>
    /// A field of a struct, and where it lies in the outermost one. For an array, that is its first element.
    /// </summary>
    internal sealed unsafe class Member
    {
        private const BindingFlags AllFields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        /// <summary>
        /// Finds where a number lies, given the fields that lead to it and a value whose first byte is 1.
        /// </summary>
        public delegate int Locator(FieldInfo[] path, object marker);

        private Member(string label, FieldKind kind, int offset, int size, Member[] members) =>
            (Label, Kind, Offset, Size, Members) = (label, kind, offset, size, members);

        /// <summary>As C# code would write it, for messages.</summary>
        public string Label { get; }

        public FieldKind Kind { get; }
        public int Offset { get; }
        public int Size { get; private set; }

        /// <summary>The length of an array, or 0.</summary>
        public int Count { get; private set; }

        public Member[] Members { get; }
        private string Name { get; set; } = "";
        private int End => Offset + (Size * Math.Max(Count, 1));

        /// <summary>Throws if the type holds what can never be state.</summary>
        public static Member Describe(Type type, FieldInfo[] path, string label, Locator locate)
        {
            if (Number(type) is var (kind, size, marker))
            {
                return new(label, kind, locate(path, marker), size, Array.Empty<Member>());
            }
            if (ArrayLengthAttribute.Of(type) is int length) return DescribeArray(type, length, path, label, locate);
            Member[] members = type.GetFields(AllFields)
                .Select(field => DescribeField(field, path, label, locate))
                .Where(member => member.Size != 0)
                .ToArray();
            int offset = path.Length == 0 || members.Length == 0 ? 0 : members.Min(member => member.Offset);
            int end = members.Length == 0 ? 0 : members.Max(member => member.End);
            return new(label, FieldKind.Struct, offset, end - offset, members);
        }

        /// <summary>
        /// Throws if the type, or a field at any depth, is a reference, an address or one of .NET's structs.
        /// </summary>
        public static void RequirePlain(Type type, string label)
        {
            if (Number(type) != null) return;
            string? advice =
                type.IsArray ? "is a reference. Use an array that lies in the struct, such as Array4<T>, or a table"
                : !type.IsValueType || type.IsPrimitive ? "is a reference or an address. Keep a number instead"
                : type.Assembly == typeof(int).Assembly || type.IsAutoLayout
                    ? "is laid out as each runtime likes. Use a plain struct of your own, or Fixed for a number"
                : null;
            if (advice != null)
            {
                throw new NotSupportedException($"{label} cannot be hashed or saved, since {type.Name} {advice}.");
            }
            bool isArray = ArrayLengthAttribute.Of(type) != null;
            foreach (FieldInfo field in isArray ? Array.Empty<FieldInfo>() : type.GetFields(AllFields))
            {
                RequirePlain(field.FieldType, $"{label}.{NameOf(field)}");
            }
            if (isArray) RequirePlain(type.GenericTypeArguments[0], label + "[0]");
        }

        /// <summary>Visits each number, in every element of every array, with its offset.</summary>
        public void ForEachNumber(Action<Member, int> visit, int shift = 0)
        {
            for (int at = 0; at < Math.Max(Count, 1); ++at)
            {
                if (Kind != FieldKind.Struct) visit(this, Offset + shift + (at * Size));
                foreach (Member member in Members) member.ForEachNumber(visit, shift + (at * Size));
            }
        }

        public LockstowField ToNative(Pins pins, int outerOffset) => new()
        {
            name = pins.Text(Name),
            kind = (uint)Kind,
            offset = (nuint)(Offset - outerOffset),
            size = (nuint)Size,
            count = (nuint)Count,
            fields = pins.Copy(Array.ConvertAll(Members, member => member.ToNative(pins, Offset))),
            field_count = (nuint)Members.Length,
        };

        /// <summary>An auto-property's field is called <c>&lt;Name&gt;k__BackingField</c>.</summary>
        private static string NameOf(FieldInfo field) =>
            field.Name[0] == '<' ? field.Name[1..field.Name.IndexOf('>')] : field.Name;

        private static string SnakeCase(string name) =>
            Regex.Replace(
                name.TrimStart('_'), "(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_").ToLowerInvariant();

        private static FieldInfo[] Into(FieldInfo[] path, FieldInfo field) => path.Append(field).ToArray();

        private static Member DescribeField(FieldInfo field, FieldInfo[] path, string outer, Locator locate)
        {
            string label = $"{outer}.{NameOf(field)}";
            Member member;
            if (field.GetCustomAttribute<FixedBufferAttribute>() is { } buffer)
            {
                member = Describe(buffer.ElementType, Into(Into(path, field), field.FieldType.GetFields(AllFields)[0]),
                    label, locate);
                member.Count = buffer.Length;
            }
            else
            {
                member = Describe(field.FieldType, Into(path, field), label, locate);
            }
            member.Name = SnakeCase(NameOf(field));
            return member;
        }

        private static Member DescribeArray(Type type, int length, FieldInfo[] path, string label, Locator locate)
        {
            // A long array is two of half its length, so go down to the one that holds the first two elements.
            Type element = type.GenericTypeArguments[0];
            FieldInfo first;
            while ((first = type.GetField("_first", AllFields)!).FieldType != element)
            {
                (path, type) = (Into(path, first), first.FieldType);
            }
            Member member = Describe(element, Into(path, first), label + "[0]", locate);
            int stride = Describe(
                element, Into(path, type.GetField("_second", AllFields)!), label, locate).Offset - member.Offset;
            if (member.Count != 0)
            {
                // The native library has no array of arrays, so the inner one becomes a struct's only field.
                member.Name = "items";
                member = new(label, FieldKind.Struct, member.Offset, stride, new[] { member });
            }
            (member.Size, member.Count) = (stride, length);
            return member;
        }

        private static (FieldKind Kind, int Size, object Marker)? Number(Type type)
        {
            if (type == typeof(Fixed)) return (FieldKind.Fixed, 8, Fixed.FromRaw(1));
            (FieldKind Kind, int Size, object Marker)? number = Type.GetTypeCode(type) switch
            {
                TypeCode.Boolean => (FieldKind.Bool, 1, true),
                TypeCode.Byte => (FieldKind.Unsigned, 1, (byte)1),
                TypeCode.SByte => (FieldKind.Signed, 1, (sbyte)1),
                TypeCode.Char => (FieldKind.Unsigned, 2, (char)1),
                TypeCode.UInt16 => (FieldKind.Unsigned, 2, (ushort)1),
                TypeCode.Int16 => (FieldKind.Signed, 2, (short)1),
                TypeCode.UInt32 => (FieldKind.Unsigned, 4, 1U),
                TypeCode.Int32 => (FieldKind.Signed, 4, 1),
                TypeCode.UInt64 => (FieldKind.Unsigned, 8, 1UL),
                TypeCode.Int64 => (FieldKind.Signed, 8, 1L),
                TypeCode.Single => (FieldKind.Float, 4, BitConverter.Int32BitsToSingle(0x3F800001)),
                TypeCode.Double => (FieldKind.Float, 8, BitConverter.Int64BitsToDouble(0x3FF0000000000001)),
                _ => null,
            };
            return type.IsEnum && number is var (kind, size, _) ? (kind, size, Enum.ToObject(type, 1)) : number;
        }
    }
}
