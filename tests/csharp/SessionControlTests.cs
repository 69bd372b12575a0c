using System;
using System.Collections.Generic;
using System.Linq;

namespace Lockstow.Tests
{
    /// <summary>The calls that steer a running match.</summary>
    internal static class SessionControlTests
    {
        [Test]
        public static void APauseStopsEveryPeerAndASpeedSlowsThem()
        {
            var policy = new SessionSettings { MayPause = Allowed.Players, MayChangeSpeed = Allowed.Host };
            using var bout = new Bout(settings: policy);
            int FramesInTwoSeconds()
            {
                bout.Run(60);
                uint before = bout.Guest.Frame;
                bout.Run(120);
                return (int)Math.Round((bout.Guest.Frame - before) / 10.0) * 10;
            }
            Expect.Equal(120, FramesInTwoSeconds());
            bout.Guest.SetPaused(true);
            Expect.Equal((0, true), (FramesInTwoSeconds(), bout.Host.IsPaused));
            bout.Guest.SetPaused(false);
            Expect.Equal((120, false), (FramesInTwoSeconds(), bout.Host.IsPaused));
            Expect.Equal(Status.WrongState, Expect.Throws<LockstowException>(() => bout.Guest.SetSpeed(50)).Status);
            bout.Host.SetSpeed(50);
            Expect.Equal(60, FramesInTwoSeconds());
            bout.Guest.SetDelay(5);
            bout.Run(30);
            Expect.Equal((0, 5), (bout.Host.DelayFrames, bout.Guest.DelayFrames));
        }

        [Test]
        public static void ADroppedPeerMayAskAgainButABarredOneMayNot()
        {
            Expect.Equal(SessionState.Playing, ReturnAfter((host, peer) => host.Drop(peer)));
            Expect.Equal(SessionState.Refused, ReturnAfter((host, peer) => host.Bar(peer)));
        }

        [Test]
        public static void APeerThatIsCutOffRejoins()
        {
            using Bout bout = CutOff();
            bout.Network.Heal();
            bout.Guest.Rejoin();
            bout.Run(240);
            Expect.Equal((SessionState.Playing, false, bout.Host.Self), (bout.Guest.State, bout.Guest.IsForked, bout.Guest.Host));
        }

        [Test]
        public static void APeerThatIsCutOffForks()
        {
            using Bout bout = CutOff();
            bout.Guest.Fork();
            bout.Run(240);
            Expect.Equal((SessionState.Playing, true, bout.Guest.Self), (bout.Guest.State, bout.Guest.IsForked, bout.Guest.Host));
        }

        [Test]
        public static void EveryChangeOfHeldInputArrives()
        {
            var heard = new List<byte>();
            var settings = new SessionSettings { OnConfirmed = (_, inputs, _) => heard.Add(inputs[0].As<Pad>().Punch) };
            using var bout = new Bout(settings: settings);
            bout.Guest.Hold(default(Pad));
            bout.Run(60);
            int PunchesAfter(Action give)
            {
                heard.Clear();
                give();
                bout.Run(30);
                // Both peers hear each frame.
                return heard.Count(punch => punch != 0) / 2;
            }
            void Tap()
            {
                bout.Host.Press(new Pad { Punch = 1 });
                bout.Host.Hold(default(Pad));
            }
            Expect.Equal(true, PunchesAfter(() => bout.Host.Hold(new Pad { Punch = 1 })) > 20);
            PunchesAfter(() => bout.Host.HoldBytes(new byte[2]));
            Expect.Equal(1, PunchesAfter(Tap));
            // Only the first tap's hold, which repeats the one before it, says that the second press is a new one.
            Expect.Equal(2, PunchesAfter(() =>
            {
                Tap();
                bout.Host.Hold(new Pad { Punch = 1 });
                Tap();
            }));
            Expect.Equal(
                Status.BadArgument, Expect.Throws<LockstowException>(() => bout.Host.Hold(default(Pad), local: 1)).Status);
            bout.Host.Dispose();
            Expect.Throws<ObjectDisposedException>(() => bout.Host.Hold(default(Pad)));
            Expect.Throws<ObjectDisposedException>(() => _ = bout.Host.Players);
            Expect.Throws<ObjectDisposedException>(() => _ = bout.Host.Notices);
        }

        [Test]
        public static void YourOwnCommandsArriveOnTheFrameThatWasPromised()
        {
            using var network = new SimNetwork(quality: new LinkQuality { Latency = TimeSpan.FromMilliseconds(40) });
            var setup = new Setup { Players = 3 };
            using Ledger one = Game.Create<Ledger>(setup), other = Game.Create<Ledger>(setup);
            Session host = new(one, network.AddPeer());
            Session guest = new(other, network.AddPeer(), new SessionSettings { LocalPlayers = 2 });
            Run(network, 60, host, guest);
            uint due = guest.SubmitInput((short)7, local: 1);
            Expect.Equal(due, guest.SubmitBytes(new byte[] { 3, 0 }, local: 1));
            Expect.Equal(true, guest.SentCommands().Length > host.SentCommands().Length);
            Run(network, 60, host, guest);
            Expect.Equal((due, guest.Players[1], 703), (one.State.Frame, one.State.Player, one.State.Digits));
            Expect.Equal("1 2", string.Join(" ", guest.Players));
            Expect.Equal(Status.WrongState, Expect.Throws<LockstowException>(() => guest.Hold((short)7)).Status);
        }

        [Test]
        public static void ALabelIsTheCauseInAGameWithNoTables()
        {
            using var network = new SimNetwork();
            var setup = new Setup { Players = 2 };
            using Ledger one = Game.Create<Ledger>(setup), other = Game.Create(setup, () => new Ledger { FaultyFrame = 20 });
            var settings = new SessionSettings { ReportFolder = null };
            Session host = new(one, network.AddPeer(), settings), guest = new(other, network.AddPeer(), settings);
            Desync desync = Run(network, 240, host, guest).Single(notice => notice.Desync != null).Desync!;
            Expect.Equal((20U, "state.digits", "audit"), (desync.Frame, desync.Fields.Single().Path, desync.Cause));
        }

        /// <summary>Gives the first session's notices.</summary>
        private static List<Notice> Run(SimNetwork network, int frames, params Session[] sessions)
        {
            var notices = new List<Notice>();
            for (int frame = 0; frame < frames; ++frame)
            {
                network.Advance(Bout.Tick);
                foreach (Session session in sessions) session.Update(network.Now);
                notices.AddRange(sessions[0].Notices);
            }
            return notices;
        }

        private static SessionState ReturnAfter(Action<Session, ulong> sendAway)
        {
            using var network = new SimNetwork();
            using Brawl one = Brawl.Make(), other = Brawl.Make(), third = Brawl.Make();
            Session host = new(one, network.AddPeer());
            Transport machine = network.AddPeer();
            Session guest = new(other, machine);
            Run(network, 60, host, guest);
            ulong peer = guest.Self;
            sendAway(host, peer);
            Expect.Equal(1, Run(network, 60, host, guest).Single(notice => notice.Kind == NoticeKind.PlayerLeft).Player);
            guest.Dispose();
            network.Restart(peer, host.Self);
            guest = new Session(third, machine);
            Run(network, 240, host, guest);
            return guest.State;
        }

        private static Bout CutOff()
        {
            var bout = new Bout();
            bout.Run(60);
            bout.Network.Partition(bout.Guest.Self);
            bout.Run(900);
            Expect.Equal(SessionState.CutOff, bout.Guest.State);
            return bout;
        }

        private struct Entry
        {
            public uint Frame;
            public int Player, Digits;
        }

        /// <summary>Notes who last sent numbers, when, and which.</summary>
        private sealed class Ledger : Game<Entry>
        {
            public uint? FaultyFrame { get; set; }
            public override GameInfo Info => new("ledger") { InputsAreLists = true };

            protected override void Step(Inputs inputs)
            {
                Label("entries");
                for (int player = 0; player < inputs.Players; ++player)
                {
                    for (int at = 0; at < inputs[player].CountOf<short>(); ++at)
                    {
                        (State.Frame, State.Player) = (Frame, player);
                        State.Digits = (100 * State.Digits) + inputs[player].At<short>(at);
                    }
                }
                Label("audit");
                if (Frame == FaultyFrame) ++State.Digits;
            }
        }
    }
}
