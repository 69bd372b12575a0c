namespace Lockstow
{
    /// <summary>Functions of <see cref="Fixed"/>. Angles are in radians. The manual gives each one's error.</summary>
    public static class FixedMath
    {
        public static Fixed Pi => Fixed.FromRaw(205_887);
        public static Fixed HalfPi => Fixed.FromRaw(102_944);
        public static Fixed TwoPi => Fixed.FromRaw(411_775);

        public static Fixed Abs(Fixed value) => value < 0 ? -value : value;
        public static Fixed Min(Fixed a, Fixed b) => b < a ? b : a;
        public static Fixed Max(Fixed a, Fixed b) => a < b ? b : a;

        /// <summary>Gives <paramref name="low"/> if <paramref name="high"/> is less.</summary>
        public static Fixed Clamp(Fixed value, Fixed low, Fixed high) => Max(Min(value, high), low);

        /// <summary>Exact at a share of 0 and of 1, and goes on past both.</summary>
        public static Fixed Lerp(Fixed from, Fixed to, Fixed share) =>
            Fixed.FromRaw(RawMath.AreSmall(from.Raw, to.Raw, share.Raw)
                ? RawMath.RoundProduct(((to.Raw - from.Raw) * share.Raw) + (from.Raw * RawMath.One))
                : Native.lockstow_fixed_lerp(from.Raw, to.Raw, share.Raw));

        /// <summary>0 for a negative number.</summary>
        public static Fixed Sqrt(Fixed value) => Fixed.FromRaw(value.Raw is >= 0 and < 1L << 46
            ? RawMath.Root((ulong)value.Raw << RawMath.FractionBits)
            : Native.lockstow_fixed_sqrt(value.Raw));

        /// <summary>As accurate for the largest angles as for the smallest.</summary>
        public static Fixed Sin(Fixed radians) => Fixed.FromRaw(Native.lockstow_fixed_sin(radians.Raw));

        /// <summary>As accurate for the largest angles as for the smallest.</summary>
        public static Fixed Cos(Fixed radians) => Fixed.FromRaw(Native.lockstow_fixed_cos(radians.Raw));

        /// <summary>A sine past 1 or -1 counts as that.</summary>
        public static Fixed Asin(Fixed sine) => Fixed.FromRaw(Native.lockstow_fixed_asin(sine.Raw));

        /// <summary>A cosine past 1 or -1 counts as that.</summary>
        public static Fixed Acos(Fixed cosine) => Fixed.FromRaw(Native.lockstow_fixed_acos(cosine.Raw));

        /// <summary>The angle of a point, from -pi to pi; 0 at the origin.</summary>
        public static Fixed Atan2(Fixed y, Fixed x) =>
            Fixed.FromRaw(Native.lockstow_fixed_atan2(y.Raw, x.Raw));

        /// <summary>e to the power, saturated.</summary>
        public static Fixed Exp(Fixed power) => Fixed.FromRaw(Native.lockstow_fixed_exp(power.Raw));

        /// <summary>The natural logarithm; the least value for 0 or less.</summary>
        public static Fixed Log(Fixed value) => Fixed.FromRaw(Native.lockstow_fixed_log(value.Raw));

        /// <summary>A negative value needs a whole power, and else gives 0.</summary>
        public static Fixed Pow(Fixed value, Fixed power) =>
            Fixed.FromRaw(Native.lockstow_fixed_pow(value.Raw, power.Raw));
    }
}
