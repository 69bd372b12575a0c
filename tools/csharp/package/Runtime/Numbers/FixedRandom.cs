namespace Lockstow
{
    /// <summary>
    /// A stream of random numbers that is plain state: keep it in your state struct, and it is hashed, saved and
    /// rewound. Drawing changes it, so draw from the field itself and not from a copy. It is not for secrets.
    /// </summary>
    public unsafe struct FixedRandom
    {
        public ulong Key;
        public ulong Position;

        /// <summary>The stream of that name under that seed. Give each system its own.</summary>
        public static FixedRandom Stream(ulong seed, string name)
        {
            FixedRandom stream;
            fixed (byte* text = Native.Utf8(name)) Native.Check(Native.lockstow_random_stream(seed, text, &stream));
            return stream;
        }

        /// <summary>64 random bits.</summary>
        public ulong Next()
        {
            ulong bits;
            fixed (FixedRandom* stream = &this) Native.Check(Native.lockstow_random_next(stream, &bits));
            return bits;
        }

        /// <summary>From 0 to <paramref name="count"/> - 1, each equally likely; 0 if that is 0.</summary>
        public ulong Below(ulong count)
        {
            ulong value;
            fixed (FixedRandom* stream = &this) Native.Check(Native.lockstow_random_below(stream, count, &value));
            return value;
        }

        /// <summary>Both ends are included. Gives <paramref name="low"/> if <paramref name="high"/> is less.</summary>
        public long Between(long low, long high)
        {
            long value;
            fixed (FixedRandom* stream = &this) Native.Check(Native.lockstow_random_between(stream, low, high, &value));
            return value;
        }

        /// <inheritdoc cref="Between(long, long)"/>
        public int Between(int low, int high) => (int)Between((long)low, high);

        /// <inheritdoc cref="Between(long, long)"/>
        public Fixed Between(Fixed low, Fixed high) => Fixed.FromRaw(Between(low.Raw, high.Raw));

        public bool Chance(ulong times, ulong outOf) => Below(outOf) < times;

        /// <summary>Never true at 0 or less, and always at 1 or more.</summary>
        public bool Chance(Fixed probability) => Between(default, 1 - Fixed.FromRaw(1)) < probability;
    }
}
