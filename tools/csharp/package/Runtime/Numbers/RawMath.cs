using System;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Lockstow
{
    /// <summary>
    /// Arithmetic on the raw values of <see cref="Fixed"/>. Operands of the usual size are worked out here, since a call
    /// to the library costs more than the work. Larger ones go to the library, which has 128-bit arithmetic. Mono keeps
    /// plain integers in registers, but not structs.
    /// </summary>
    internal static unsafe class RawMath
    {
        public const int FractionBits = 16;
        public const long One = 1L << FractionBits;

        /// <summary>Whether three products of such values add up within 64 bits.</summary>
        [MethodImpl(AggressiveInlining)]
        public static bool AreSmall(long a, long b, long c = 0) =>
            unchecked((ulong)((a + (1L << 30)) | (b + (1L << 30)) | (c + (1L << 30)))) < 1UL << 31;

        [MethodImpl(AggressiveInlining)]
        public static long Add(long a, long b)
        {
            long sum = unchecked(a + b);
            return ((a ^ sum) & (b ^ sum)) >= 0 ? sum : Native.lockstow_fixed_add(a, b);
        }

        [MethodImpl(AggressiveInlining)]
        public static long Subtract(long a, long b)
        {
            long difference = unchecked(a - b);
            return ((a ^ b) & (a ^ difference)) >= 0 ? difference : Native.lockstow_fixed_subtract(a, b);
        }

        [MethodImpl(AggressiveInlining)]
        public static long Multiply(long a, long b) =>
            AreSmall(a, b) ? RoundProduct(a * b) : Native.lockstow_fixed_multiply(a, b);

        [MethodImpl(AggressiveInlining)]
        public static long Divide(long a, long b)
        {
            if (!AreSmall(a, b) || b == 0) return Native.lockstow_fixed_divide(a, b);
            long half = Size(b) >> 1;
            return ((a << FractionBits) + WithSignOf(a, half)) / b;
        }

        /// <summary>Rounds a sum of products of small values.</summary>
        [MethodImpl(AggressiveInlining)]
        public static long RoundProduct(long product) => (product + (One / 2) + (product >> 63)) >> FractionBits;

        /// <summary>The integer nearest to the square root of a value below 3 * 2^62.</summary>
        [MethodImpl(AggressiveInlining)]
        public static long Root(ulong value)
        {
            // The hardware's root is only a guess. The integers decide, so every machine gets the same answer.
            long root = (long)(Math.Sqrt((long)value >= 0 ? (long)value : (long)(value >> 1) * 2.0) + 0.5);
            long rest = unchecked((long)value - (root * root));
            return rest <= root && rest > -root ? root : NearestRoot(value, (ulong)root);
        }

        /// <summary>How far to shift small components, not all zero, so that the largest has 31 bits.</summary>
        [MethodImpl(AggressiveInlining)]
        public static int Headroom(long x, long y, long z = 0) => 30 - HighestBit(Size(x) | Size(y) | Size(z));

        /// <summary>A component's share of a length, which was measured with the same headroom.</summary>
        [MethodImpl(AggressiveInlining)]
        public static long Share(long component, int headroom, long length) =>
            WithSignOf(component, ((Size(component) << (headroom + FractionBits)) + (length >> 1)) / length);

        /// <summary>.NET Standard has no call for it. A double holds a small value exactly.</summary>
        [MethodImpl(AggressiveInlining)]
        private static int HighestBit(long positive)
        {
            double converted = positive;
            return (int)(*(long*)&converted >> 52) - 1023;
        }

        private static long NearestRoot(ulong value, ulong root)
        {
            while (root * (root + 1) < value) ++root;
            while (root != 0 && root * (root - 1) >= value) --root;
            return (long)root;
        }

        [MethodImpl(AggressiveInlining)]
        private static long Size(long value) => WithSignOf(value, value);

        [MethodImpl(AggressiveInlining)]
        private static long WithSignOf(long sign, long size) => (size ^ (sign >> 63)) - (sign >> 63);
    }
}
