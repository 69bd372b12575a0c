#nullable enable
using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Lockstow.ArrayLengthAttribute;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Lockstow
{
    /// <summary>Marks one of the arrays below.</summary>
    [AttributeUsage(AttributeTargets.Struct)]
    internal sealed class ArrayLengthAttribute : Attribute
    {
        public ArrayLengthAttribute(int length) => Length = length;

        public int Length { get; }

        public static int? Of(Type type) => type.GetCustomAttribute<ArrayLengthAttribute>()?.Length;

        [MethodImpl(AggressiveInlining)]
        public static int Check(int index, int length) =>
            (uint)index < (uint)length ? index : throw new ArgumentOutOfRangeException(nameof(index));

        public static Span<T> Elements<TArray, T>(ref TArray array) where TArray : struct where T : struct =>
            MemoryMarshal.Cast<TArray, T>(MemoryMarshal.CreateSpan(ref array, 1));
    }

    // Reflection reads the fields, and the spans write them.
#pragma warning disable CS0169, IDE0044, IDE0051

    /// <summary>An array that lies inside a struct, and so can be state. Assigning it copies its elements.</summary>
    [ArrayLength(2)]
    public unsafe struct Array2<T> where T : unmanaged
    {
        [Preserve] private T _first, _second;
        public readonly int Length => 2;
        public ref T this[int index]
        {
            [MethodImpl(AggressiveInlining)]
            get { fixed (void* all = &_first) return ref ((T*)all)[Check(index, Length)]; }
        }
        public Span<T> AsSpan() => Elements<Array2<T>, T>(ref this);
    }

    /// <inheritdoc cref="Array2{T}"/>
    [ArrayLength(3)]
    public unsafe struct Array3<T> where T : unmanaged
    {
        [Preserve] private T _first, _second, _third;
        public readonly int Length => 3;
        public ref T this[int index]
        {
            [MethodImpl(AggressiveInlining)]
            get { fixed (void* all = &_first) return ref ((T*)all)[Check(index, Length)]; }
        }
        public Span<T> AsSpan() => Elements<Array3<T>, T>(ref this);
    }

    /// <inheritdoc cref="Array2{T}"/>
    [ArrayLength(4)]
    public unsafe struct Array4<T> where T : unmanaged
    {
        [Preserve] private Array2<T> _first, _second;
        public readonly int Length => 4;
        public ref T this[int index]
        {
            [MethodImpl(AggressiveInlining)]
            get { fixed (void* all = &_first) return ref ((T*)all)[Check(index, Length)]; }
        }
        public Span<T> AsSpan() => Elements<Array4<T>, T>(ref this);
    }

    /// <inheritdoc cref="Array2{T}"/>
    [ArrayLength(8)]
    public unsafe struct Array8<T> where T : unmanaged
    {
        [Preserve] private Array4<T> _first, _second;
        public readonly int Length => 8;
        public ref T this[int index]
        {
            [MethodImpl(AggressiveInlining)]
            get { fixed (void* all = &_first) return ref ((T*)all)[Check(index, Length)]; }
        }
        public Span<T> AsSpan() => Elements<Array8<T>, T>(ref this);
    }

    /// <inheritdoc cref="Array2{T}"/>
    [ArrayLength(16)]
    public unsafe struct Array16<T> where T : unmanaged
    {
        [Preserve] private Array8<T> _first, _second;
        public readonly int Length => 16;
        public ref T this[int index]
        {
            [MethodImpl(AggressiveInlining)]
            get { fixed (void* all = &_first) return ref ((T*)all)[Check(index, Length)]; }
        }
        public Span<T> AsSpan() => Elements<Array16<T>, T>(ref this);
    }

    /// <inheritdoc cref="Array2{T}"/>
    [ArrayLength(32)]
    public unsafe struct Array32<T> where T : unmanaged
    {
        [Preserve] private Array16<T> _first, _second;
        public readonly int Length => 32;
        public ref T this[int index]
        {
            [MethodImpl(AggressiveInlining)]
            get { fixed (void* all = &_first) return ref ((T*)all)[Check(index, Length)]; }
        }
        public Span<T> AsSpan() => Elements<Array32<T>, T>(ref this);
    }

    /// <inheritdoc cref="Array2{T}"/>
    [ArrayLength(64)]
    public unsafe struct Array64<T> where T : unmanaged
    {
        [Preserve] private Array32<T> _first, _second;
        public readonly int Length => 64;
        public ref T this[int index]
        {
            [MethodImpl(AggressiveInlining)]
            get { fixed (void* all = &_first) return ref ((T*)all)[Check(index, Length)]; }
        }
        public Span<T> AsSpan() => Elements<Array64<T>, T>(ref this);
    }

    /// <inheritdoc cref="Array2{T}"/>
    [ArrayLength(128)]
    public unsafe struct Array128<T> where T : unmanaged
    {
        [Preserve] private Array64<T> _first, _second;
        public readonly int Length => 128;
        public ref T this[int index]
        {
            [MethodImpl(AggressiveInlining)]
            get { fixed (void* all = &_first) return ref ((T*)all)[Check(index, Length)]; }
        }
        public Span<T> AsSpan() => Elements<Array128<T>, T>(ref this);
    }

    /// <inheritdoc cref="Array2{T}"/>
    [ArrayLength(256)]
    public unsafe struct Array256<T> where T : unmanaged
    {
        [Preserve] private Array128<T> _first, _second;
        public readonly int Length => 256;
        public ref T this[int index]
        {
            [MethodImpl(AggressiveInlining)]
            get { fixed (void* all = &_first) return ref ((T*)all)[Check(index, Length)]; }
        }
        public Span<T> AsSpan() => Elements<Array256<T>, T>(ref this);
    }
}
