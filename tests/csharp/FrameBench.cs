using System;
using System.Diagnostics;
using System.Linq;

namespace Lockstow.Tests
{
    /// <summary>Times a frame of two peers of chase, beside frame_bench.cpp, which plays the same match.</summary>
    internal static class FrameBench
    {
        // The best of many short rounds, so that neither the compiler's warming up nor another program counts.
        private const int Rounds = 1000;
        private const int Frames = 480;

        public static int Run()
        {
            using var network = new SimNetwork(1, new LinkQuality { Latency = TimeSpan.FromMilliseconds(50) });
            var setup = new Setup { Players = 2, Seed = 7 };
            using Chase one = Game.Create<Chase>(setup), other = Game.Create<Chase>(setup);
            Session[] peers = { new(one, network.AddPeer()), new(other, network.AddPeer()) };
            (double best, long allocated, int heard) = (double.MaxValue, 0, 0);
            var clock = new Stopwatch();
            for (int round = 0; round < Rounds; ++round)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                clock.Restart();
                for (int frame = 0; frame < Frames; ++frame) heard += Frame(network, peers, frame);
                best = Math.Min(best, clock.Elapsed.TotalMilliseconds * 1e6 / Frames);
                if (round != 0) allocated += GC.GetAllocatedBytesForCurrentThread() - before;
            }
            using Process native = Program.Start("frame_bench", $"{Rounds} {Frames}");
            string[] figures = Program.OutputOf(native).Trim().Split(' ', 2);
            Expect.Equal(figures[1], $"{peers[0].ConfirmedFrame} {peers[0].ConfirmedHash} {heard}", "the same match:");
            Expect.Equal(SessionState.Playing, peers[0].State);
            double ratio = best / long.Parse(figures[0], System.Globalization.CultureInfo.InvariantCulture);
            Console.WriteLine($"a two-peer frame: C# {best:F0} ns, C++ {figures[0]} ns, " +
                $"ratio {ratio:F2}, {allocated} bytes allocated");
            // The target is for .NET. Mono takes several times as long over each call to or from native code.
            bool quick = ratio <= 2 || Program.OnMono;
            return quick && allocated == 0 ? 0 : 1;
        }

        private static int Frame(SimNetwork network, Session[] peers, int frame)
        {
            int heard = 0;
            network.Advance(Bout.Tick);
            foreach (Session peer in peers)
            {
                foreach (int player in peer.Players) peer.Hold(new Stick { X = (sbyte)(frame / 8 % 2 == 0 ? 1 : -1) });
                peer.Update(network.Now);
                heard += peer.Notices.Count + peer.Events.Count;
            }
            return heard;
        }
    }
}
