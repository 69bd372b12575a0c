using System;
using System.Collections.Generic;
using System.Threading;

namespace Lockstow.Tests
{
    internal static class CallbackTests
    {
        [Test]
        public static void WhatAGameThrowsComesOut()
        {
            ExpectFrom("Start", hook => Brawl.Make((callback, _) => hook(callback)));
            ExpectFrom("Validate", hook =>
            {
                using Brawl game = Brawl.Make((callback, _) => hook(callback));
                game.Load(game.Save());
            });
            foreach (string thrower in new[] { "Step", "Predict", "OnConfirmed" })
            {
                ExpectFrom(thrower, hook =>
                {
                    var settings = new SessionSettings { OnConfirmed = (_, _, _) => hook("OnConfirmed") };
                    using var bout = new Bout((callback, _) => hook(callback), settings);
                    bout.Run(60);
                });
            }
        }

        [Test]
        public static void AStepThatThrowsIsUndone()
        {
            bool fails = true;
            using var bout = new Bout((callback, game) =>
            {
                if (callback != "Step" || game.Frame != 20 || !fails) return;
                game.State.Fighters[0].Hit();
                throw new FormatException();
            });
            Expect.Throws<FormatException>(() => bout.Run(120));
            fails = false;
            bout.Run(120);
            Expect.Equal((SessionState.Playing, true), (bout.Guest.State, bout.Guest.ConfirmedFrame > 100));
        }

        [Test]
        public static void WhatAToolsGameThrowsComesOut()
        {
            using var files = new Scratch();
            string[] generate = { "generate", "--players", "2", "--frames", "2000", "-o", files["a.lsr"] };
            Expect.Equal(0, CommandLine.Run<Brawl>(generate));
            static Func<Game> Maker(Action<string> hook) => () => new Brawl { Hook = (callback, _) => hook(callback) };
            foreach (string thrower in new[] { "Start", "Step" })
            {
                ExpectFrom(thrower, hook => CommandLine.Run(Maker(hook), "verify", files["a.lsr"], files["a.lsr"]));
                ExpectFrom(thrower, hook => CommandLine.Run(Maker(hook), "netsim", "--frames", "30"));
                ExpectFrom(thrower, hook => Replay.Verify(files["a.lsr"], Maker(hook)));
            }
            ExpectFrom("RandomInput", hook => CommandLine.Run(Maker(hook), generate));
        }

        [Test]
        public static void ACustomTransportCarriesAMatch() => Expect.Equal(true, PlayOverPipes(_ => { }) > 30);

        [Test]
        public static void WhatATransportThrowsComesOut()
        {
            foreach (string thrower in new[] { "Send", "TryReceive", "Flush", "Trust", "PlayersChanged" })
            {
                ExpectFrom(thrower, hook => PlayOverPipes(hook));
            }
        }

        /// <summary>The callback throws, and that same exception comes out, with the place that threw it.</summary>
        private static void ExpectFrom(string thrower, Action<Action<string>> run)
        {
            int before = NativeObject.Undisposed.Count;
            var planted = new FormatException(thrower);
            int calls = 0;
            FormatException caught = Expect.Throws<FormatException>(() => run(callback =>
            {
                if (callback == thrower && (thrower == "Start" || Interlocked.Increment(ref calls) == 1)) throw planted;
            }));
            Expect.Equal(planted, caught);
            Expect.Contains("<ExpectFrom>", caught.StackTrace!.Split('\n')[0]);
            Expect.Equal(before, NativeObject.Undisposed.Count, thrower);
        }

        private static uint PlayOverPipes(Action<string> hook)
        {
            Queue<Packet>[] inboxes = { new(), new() };
            using Pipe first = new(1, inboxes, hook), second = new(2, inboxes, hook);
            using Brawl one = Brawl.Make(), other = Brawl.Make();
            Session host = new(one, first), guest = new(other, second);
            for (int frame = 0; frame < 90; ++frame)
            {
                host.Update(Bout.Tick * frame);
                guest.Update(Bout.Tick * frame);
            }
            return guest.ConfirmedFrame;
        }

        private sealed class Pipe : CustomTransport
        {
            private readonly ulong _self;
            private readonly Queue<Packet>[] _inboxes;
            private readonly Action<string> _hook;

            public Pipe(ulong self, Queue<Packet>[] inboxes, Action<string> hook) : base(self, 1) =>
                (_self, _inboxes, _hook) = (self, inboxes, hook);

            protected override void Send(ulong peer, bool reliable, ReadOnlySpan<byte> bytes)
            {
                _hook("Send");
                _inboxes[peer - 1].Enqueue(new Packet(_self, bytes.ToArray()));
            }

            protected override bool TryReceive(out Packet packet)
            {
                _hook("TryReceive");
                return _inboxes[_self - 1].TryDequeue(out packet);
            }

            protected override void Flush() => _hook("Flush");
            protected override void Trust(ulong peer) => _hook("Trust");
            protected override void PlayersChanged(ulong[] peers) => _hook("PlayersChanged");
        }
    }
}
