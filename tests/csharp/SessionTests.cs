using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;

namespace Lockstow.Tests
{
    internal static class SessionTests
    {
        [Test]
        public static void ADesyncGivesFrameFieldAndCause()
        {
            Desync desync = DesyncAfter(game => --game.State.Fighters[1].Health);
            DesyncField field = desync.Fields.Single();
            Expect.Equal((40U, "state.fighters[1].health", "poison"), (desync.Frame, field.Path, desync.Cause));
            Expect.Equal(("1000000", "999999"), (field.Here, field.There));
        }

        [Test]
        public static unsafe void EveryKindOfFieldHasItsName()
        {
            Desync desync = DesyncAfter(game =>
            {
                game.State.Fighters[0].Stance = Stance.Crouching;
                game.State.Fighters[1].Hit();
                game.State.HUDAnchor.Z = Fixed.FromRatio(1, 2);
                game.State.Rounds[1] = -3;
                game.State.Grid[3][1] = 7;
            });
            Expect.Equal(
                "state.fighters[0].stance=1 state.fighters[1].combo_hits=1 " +
                "state.grid[3].items[1]=7 state.hud_anchor.z=0.5 state.rounds[1]=-3",
                string.Join(" ", desync.Fields.Select(field => $"{field.Path}={field.There}").OrderBy(text => text,
                    StringComparer.Ordinal)));
        }

        [Test]
        public static void ASteadyFrameAllocatesNothing()
        {
            using var bout =
                new Bout(settings: new SessionSettings { OnConfirmed = (_, inputs, _) => inputs[0].As<Pad>() });
            using var memory = new MemoryRecording();
            bout.Host.Record(memory);
            int punches = 0;
            Action play = () =>
            {
                foreach (int player in bout.Guest.Players)
                {
                    bout.Guest.Hold(new Pad { Punch = (byte)(bout.Guest.Frame % 3) });
                }
                bout.Host.Press(new Pad { Block = true });
                foreach (SessionEvent happened in bout.Host.Events) punches += happened.Is(out Punched _) ? 1 : 0;
                foreach (var (key, row) in ((Brawl)bout.Host.Game).Bruises) punches += row.Size == 0 ? 1 : 0;
                punches += bout.Host.Notices.Count - bout.Host.Links.Count + (bout.Host.IsActive ? 1 : 0);
            };
            long start = GC.GetAllocatedBytesForCurrentThread();
            bout.Run(200, play);
            long warm = GC.GetAllocatedBytesForCurrentThread();
            ulong rollbacks = bout.Host.Rollbacks;
            punches = 0;
            bout.Run(300, play);
            Expect.Equal(0, GC.GetAllocatedBytesForCurrentThread() - warm);
            Expect.Equal((true, true, true), (warm > start, punches > 100, bout.Host.Rollbacks > rollbacks));
        }

        [Test]
        public static void ChasePlaysAgainstTheCppOne()
        {
            using var files = new Scratch();
            string key = UdpTransport.RandomKey();
            using UdpTransport transport = UdpTransport.Listen(key);
            using var peer = new Peer(transport, files["csharp.lsr"]);
            using Process guest = Program.Start(
                "chase", $"join 127.0.0.1:{transport.Port} --key {key} --bot --record \"{files["cpp.lsr"]}\"");
            for (var clock = Stopwatch.StartNew(); !guest.HasExited; transport.Wait(TimeSpan.FromMilliseconds(2)))
            {
                if (clock.Elapsed > TimeSpan.FromMinutes(2)) guest.Kill();
                peer.Update(clock.Elapsed);
                if (peer.Session.State == SessionState.Finished) break;
            }
            Expect.Equal(true, peer.Session.Result != null, peer.Session.Reason);
            ulong hash = peer.Session.ConfirmedHash;
            transport.Dispose();
            Program.OutputOf(guest);
            using Replay theirs = Replay.Open(files["cpp.lsr"]), ours = Replay.Open(files["csharp.lsr"]);
            Expect.Equal((hash, hash, ours.Result), (ours.LastHash, theirs.LastHash, theirs.Result));
            Expect.Equal(ours.EndFrame, Replay.Verify<Chase>(files["cpp.lsr"]));
            using Process verify = Program.Start("chase", $"verify \"{files["csharp.lsr"]}\"");
            Expect.Contains($"{ours.EndFrame} frames", Program.OutputOf(verify));
        }

        [Test]
        public static void ALobbyLeadsToAMatch()
        {
            using var network = new SimNetwork();
            Lobby host = Lobby.Open<Brawl>(network.AddPeer(), new Setup { Players = 2, Seed = 9 },
                new LobbySettings { Name = "Åsa" });
            Lobby guest = Lobby.Open<Brawl>(network.AddPeer());
            var sessions = new List<Session>();
            var heard = new List<byte>();
            void Run()
            {
                for (int frame = 0; frame < 60; ++frame)
                {
                    network.Advance(Bout.Tick);
                    foreach (Lobby lobby in new[] { host, guest })
                    {
                        lobby.Update(network.Now);
                        using LobbyMatch? match = lobby.TakeMatch();
                        if (match != null)
                        {
                            sessions.Add(
                                match.Play(Game.Create<Brawl>(match.Setup), new SessionSettings { EndFrame = 20 }));
                        }
                    }
                    heard.AddRange(host.Notices.SelectMany(notice => notice.Message));
                    sessions.ForEach(session => session.Update(network.Now));
                }
            }
            Run();
            guest.Send(new byte[] { 42 });
            guest.SetChoice(7);
            guest.SetReady();
            host.SetReady();
            Run();
            Expect.Equal(("Åsa", 9UL, 42), (guest.GetPeers()[0].Name, guest.GetSetup().Seed, heard.Single()));
            Expect.Equal(
                (true, 7, 1), (host.CanStart, host.GetPeers()[1].Choice.Single(), host.GetPeers()[1].Seats.Single()));
            host.Start();
            Run();
            Expect.Equal((20U, sessions[0].ConfirmedHash), (sessions[1].ConfirmedFrame, sessions[1].ConfirmedHash));
            sessions.ForEach(session => session.Game.Dispose());
        }

        [Test]
        public static void AQueryLearnsTheSetup()
        {
            using var bout = new Bout();
            using SetupQuery query = SetupQuery.Ask<Brawl>(bout.Network.AddPeer());
            Setup? setup = null;
            bout.Run(60, () => setup ??= query.Poll(bout.Network.Now));
            Expect.Equal(2, setup?.Players);
        }

        private static Desync DesyncAfter(Action<Brawl> fault)
        {
            using var bout = new Bout((callback, game) =>
            {
                if (callback == "Step" && game.Frame == 40) fault(game);
            });
            var notices = new List<Notice>();
            bout.Run(240, () => notices.AddRange(bout.Host.Notices));
            Expect.Equal(SessionState.Desynced, bout.Host.State);
            return notices.Single(notice => notice.Kind == NoticeKind.Desync).Desync!;
        }
    }
}
