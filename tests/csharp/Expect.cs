using System;
using System.Collections.Generic;

namespace Lockstow.Tests
{
    internal static class Expect
    {
        public static void Equal<T>(T expected, T actual, string what = "")
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
            {
                throw new InvalidOperationException($"{what} expected {expected}, and got {actual}");
            }
        }

        public static void Contains(string part, string text) => Equal(true, text.Contains(part), $"'{part}' in '{text}':");

        public static TException Throws<TException>(Action action) where TException : Exception
        {
            try
            {
                action();
            }
            catch (TException thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"expected a {typeof(TException).Name}");
        }
    }
}
