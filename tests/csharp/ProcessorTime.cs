using System.Runtime.InteropServices;

namespace Lockstow.Tests
{
    /// <summary>The time that this thread has run for. .NET Standard has no clock for that, so this asks Linux.</summary>
    internal static unsafe class ProcessorTime
    {
        private const int ThreadClock = 3;

        public static long Nanoseconds
        {
            get
            {
                nint* time = stackalloc nint[2];
                Expect.Equal(0, clock_gettime(ThreadClock, time));
                return (time[0] * 1_000_000_000L) + time[1];
            }
        }

        [DllImport("libc.so.6", ExactSpelling = true)]
        private static extern int clock_gettime(int clock, nint* time);
    }
}
