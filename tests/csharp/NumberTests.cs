using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;

namespace Lockstow.Tests
{
    internal static class NumberTests
    {
        [Test]
        public static void AMillionOperationsOfEachKindGiveTheBitsThatCppDoes()
        {
            var digests = new List<string>
            {
                Digest("add", o => o.A + o.B),
                Digest("subtract", o => o.A - o.B),
                Digest("negate", o => -o.A),
                Digest("multiply", o => o.A * o.B),
                Digest("divide", o => o.A / o.B),
                Digest("remainder", o => o.A % o.B),
                Digest("compare", o => o.A < o.B ? 1 : o.A == o.B ? 2 : 3),
                Digest("add integer", o => o.A + o.N),
                Digest("subtract from integer", o => o.N - o.A),
                Digest("multiply by integer", o => o.A * o.N),
                Digest("divide by integer", o => o.A / o.N),
                Digest("compare with integer", o => o.A < o.N ? 1 : o.A == o.N ? 2 : 3),
                Digest("from integer", o => Fixed.FromInt(o.A.Raw)),
                Digest("from ratio", o => Fixed.FromRatio(o.A.Raw, o.B.Raw)),
                Digest("floor", o => o.A.Floor()),
                Digest("ceiling", o => o.A.Ceiling()),
                Digest("round", o => o.A.Round()),
                Digest("abs", o => FixedMath.Abs(o.A)),
                Digest("clamp", o => FixedMath.Clamp(o.A, o.B, o.C)),
                Digest("lerp", o => FixedMath.Lerp(o.A, o.B, o.C)),
                Digest("sqrt", o => FixedMath.Sqrt(o.A)),
                Digest("sin", o => FixedMath.Sin(o.A)),
                Digest("cos", o => FixedMath.Cos(o.A)),
                Digest("asin", o => FixedMath.Asin(o.A)),
                Digest("acos", o => FixedMath.Acos(o.A)),
                Digest("exp", o => FixedMath.Exp(o.A)),
                Digest("log", o => FixedMath.Log(o.A)),
                Digest("atan2", o => FixedMath.Atan2(o.A, o.B)),
                Digest("pow", o => FixedMath.Pow(o.A, o.B)),
                Digest("vec2 arithmetic", o => -o.P + (o.Q * o.C) - (o.P / o.D)),
                Digest("vec2 dot", o => Vec2.Dot(o.P, o.Q)),
                Digest("vec2 cross", o => Vec2.Cross(o.P, o.Q)),
                Digest("vec2 length", o => o.P.Length),
                Digest("vec2 distance", o => Vec2.Distance(o.P, o.Q)),
                Digest("vec2 normalized", o => o.P.Normalized),
                Digest("vec2 lerp", o => Vec2.Lerp(o.P, o.Q, o.D)),
                Digest("vec3 arithmetic", o => -o.U + (o.V * o.C) - (o.U / o.D)),
                Digest("vec3 dot", o => Vec3.Dot(o.U, o.V)),
                Digest("vec3 cross", o => Vec3.Cross(o.U, o.V)),
                Digest("vec3 length", o => o.U.Length),
                Digest("vec3 distance", o => Vec3.Distance(o.U, o.V)),
                Digest("vec3 normalized", o => o.U.Normalized),
                Digest("vec3 lerp", o => Vec3.Lerp(o.U, o.V, o.D)),
                Digest("quat from axis", o => Quat.FromAxisAngle(o.U, o.D)),
                Digest("quat multiply", o => o.R * o.S),
                Digest("quat conjugate", o => o.R.Conjugate),
                Digest("quat dot", o => Quat.Dot(o.R, o.S)),
                Digest("quat length", o => o.R.Length),
                Digest("quat normalized", o => o.R.Normalized),
                Digest("quat rotate", o => o.R.Rotate(o.V)),
                Digest("quat slerp", o => Quat.Slerp(o.R, o.S, o.C)),
                Digest("random below", o => o.Stream.Below(unchecked((ulong)o.A.Raw))),
                Digest("random between", o => o.Stream.Between(o.A, o.B)),
                Digest("random integer", o => o.Stream.Between(-o.N / 2, o.N)),
                Digest("random chance", o => o.Stream.Chance(o.A) ? 1 : 0),
                Digest("text", o => Fixed.Parse(o.A.ToString())),
                Digest("decimal", o => (Fixed)(o.A.Raw / 1e7m)),
            };
            string[] expected = File.ReadAllLines(Path.Combine(Program.BuildFolder, "number_digests.txt"));
            Expect.Equal(expected.Length, digests.Count);
            for (int at = 0; at < expected.Length; ++at) Expect.Equal(expected[at], digests[at]);
        }

        [Test]
        public static void RootsRoundAsTheLibraryDoesOnBothSidesOfAHalf()
        {
            // The length of (n^2, n) is just under n^2 + 1/2, and that of (n^2 - 1, n) just over n^2 - 1/2. A quaternion
            // is always measured by the library.
            for (long n = 1; n <= 1 << 15; ++n)
            {
                foreach (Fixed x in new[] { Fixed.FromRaw(n * n), Fixed.FromRaw((n * n) - 1), Fixed.FromRaw(-n * n) })
                {
                    Fixed y = Fixed.FromRaw(n);
                    Expect.Equal(new Quat(x, y, 0, 0).Length, new Vec2(x, y).Length);
                    Quat unit = new Quat(x, x, x, 0).Normalized;
                    Expect.Equal(new Vec3(unit.X, unit.Y, unit.Z), new Vec3(x, x, x).Normalized);
                }
            }
        }

        [Test]
        public static void TextAndDecimalsDoNotDependOnTheCulture()
        {
            var german = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            german.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo before = CultureInfo.CurrentCulture;
            CultureInfo.CurrentCulture = german;
            Expect.Equal("(-9.81, 2)", new Vec2((Fixed)(-9.81m), 2).ToString());
            Expect.Contains("1,5", Expect.Throws<FormatException>(() => Fixed.Parse("1,5")).Message);
            CultureInfo.CurrentCulture = before;

            Expect.Equal(false, Fixed.TryParse("1\0junk", out _));
            Expect.Equal(Fixed.MaxValue, (Fixed)decimal.MaxValue);
            Expect.Equal(Fixed.MaxValue, (Fixed)140737488355327.999999m);
            Expect.Equal(Fixed.MinValue, (Fixed)decimal.MinValue);
            Expect.Equal(1, ((Fixed)0.00000762939453125m).Raw);
            Expect.Equal(0, ((Fixed)0.0000076293945312499999999999m).Raw);
            Expect.Equal(-0.25f, (float)Fixed.FromRatio(-1, 4));
        }

        [Test]
        public static void TheConstantsAreWhatTheLibraryWorksOut()
        {
            Expect.Equal(FixedMath.Acos(-1), FixedMath.Pi);
            Expect.Equal(FixedMath.Asin(1), FixedMath.HalfPi);
            Expect.Equal((Fixed)6.283185307m, FixedMath.TwoPi);
            Expect.Equal(default(Quat).Normalized, Quat.Identity);
        }

        private static unsafe string Digest<T>(string name, Func<Operands, T> operation) where T : unmanaged
        {
            var operands = new Operands();
            ulong digest = 0;
            for (int round = 0; round < 1_000_000; ++round)
            {
                operands.Shift();
                T result = operation(operands);
                foreach (uint word in new Span<uint>(&result, sizeof(T) / 4))
                {
                    digest = (((digest << 5) | (digest >> 59)) ^ word) * 0x9e3779b97f4a7c15;
                }
            }
            return $"{name}: {digest}";
        }

        /// <summary>The same as in number_digests.cpp.</summary>
        private sealed class Operands
        {
            public FixedRandom Stream = FixedRandom.Stream(1, "operands");
            public Fixed A, B, C, D;

            public int N => (int)(B.Raw % 1_000_000);
            public Vec2 P => new(A, B);
            public Vec2 Q => new(C, D);
            public Vec3 U => new(A, B, C);
            public Vec3 V => new(D, A, C);
            public Quat R => new(A, B, C, D);
            public Quat S => new(D, A, C, -B);

            public void Shift()
            {
                ulong bits = Stream.Next();
                ulong size = Stream.Next();
                ulong raw = (size & 0xC0) == 0 ? (bits & 0x8000_0000_0000_0000) + (bits >> 62 << 61) : bits;
                (A, B, C, D) = (B, C, D, Fixed.FromRaw(((long)raw >> (int)(size % 64)) + (long)(size >> 62) - 2));
            }
        }
    }
}
