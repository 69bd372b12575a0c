using System;
using System.Diagnostics;
using System.Globalization;

namespace Lockstow.Tests
{
    /// <summary>Times a frame of two peers of chase, beside frame_bench.cpp, which plays the same match.</summary>
    internal static class FrameBench
    {
        // The two take turns, so that they meet the same machine, and each counts its best round, so that neither the
        // compiler's warming up nor another program counts.
        private const int Turns = 300;
        private const int Rounds = 10;
        private const int Frames = 160;

        public static int Run()
        {
            using var network = new SimNetwork(1, new LinkQuality { Latency = TimeSpan.FromMilliseconds(50) });
            var setup = new Setup { Players = 2, Seed = 7 };
            using Chase one = Game.Create<Chase>(setup), other = Game.Create<Chase>(setup);
            Session[] peers = { new(one, network.AddPeer()), new(other, network.AddPeer()) };
            using Process native = Program.Start("frame_bench", $"{Rounds} {Frames}");
            (long best, long nativeBest, long allocated, int heard) = (long.MaxValue, long.MaxValue, 0, 0);
            for (int turn = 0; turn < Turns; ++turn)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (int round = 0; round < Rounds; ++round)
                {
                    long start = ProcessorTime.Nanoseconds;
                    for (int frame = 0; frame < Frames; ++frame) heard += Frame(network, peers, frame);
                    best = Math.Min(best, ProcessorTime.Nanoseconds - start);
                }
                if (turn != 0) allocated += GC.GetAllocatedBytesForCurrentThread() - before;

                native.StandardInput.WriteLine();
                string[] figures = native.StandardOutput.ReadLine().Split(' ', 2);
                nativeBest = Math.Min(nativeBest, long.Parse(figures[0], CultureInfo.InvariantCulture));
                Expect.Equal(figures[1], $"{peers[0].ConfirmedFrame} {peers[0].ConfirmedHash} {heard}", "the same match:");
            }
            native.StandardInput.Close();
            Program.OutputOf(native);
            Expect.Equal(SessionState.Playing, peers[0].State);
            double ratio = (double)best / nativeBest;
            Console.WriteLine($"a two-peer frame: C# {best / Frames} ns, C++ {nativeBest / Frames} ns, " +
                $"ratio {ratio:F2}, {allocated} bytes allocated");
            return ratio <= 2 && allocated == 0 ? 0 : 1;
        }

        private static int Frame(SimNetwork network, Session[] peers, int frame)
        {
            int heard = 0;
            network.Advance(Bout.Tick);
            foreach (Session peer in peers)
            {
                foreach (int player in peer.Players) peer.Hold(new Stick { X = (sbyte)(frame / 8 % 2 == 0 ? 1 : -1) });
                peer.Update(network.Now);
                foreach (Notice notice in peer.Notices) ++heard;
                foreach (SessionEvent happened in peer.Events) ++heard;
            }
            return heard;
        }
    }
}
