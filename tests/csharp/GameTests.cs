using System;
using System.Diagnostics;
using System.Linq;

namespace Lockstow.Tests
{
    internal static class GameTests
    {
        private static readonly Pad Jab = new() { Punch = 5 };

        [Test]
        public static void StateAndTablesRewindAndLoad()
        {
            using Brawl game = Brawl.Make(), other = Brawl.Make();
            ulong first = game.Advance(Jab);
            byte[] snapshot = game.Save();
            game.Advance(default, new Pad { Punch = 2 });
            Expect.Equal(true, game.OwnEvents.Single().Is(out Punched punched));
            Expect.Equal((1, 999_998), (punched.Player, punched.Health));
            string rows = "";
            foreach (var (key, row) in game.Bruises) rows += $"{key}={row.Size} ";
            Expect.Equal("2=2 5=1 ", rows);
            game.Rewind(1);
            Expect.Equal((first, 1_000_000, 1), (game.Hash, game.State.Fighters[0].Health, game.Bruises.Count));
            other.Load(snapshot);
            Expect.Equal(
                (first, 999_995, true), (other.Hash, other.State.Fighters[1].Health, other.Bruises.Contains(5)));
            Expect.Equal((false, snapshot.Length), (other.TrySave(new byte[3], out int size), size));
            Expect.Equal(Status.WrongState, Expect.Throws<LockstowException>(() => game.Bruises.Remove(5)).Status);
            Expect.Throws<ArgumentOutOfRangeException>(() => game.State.Fighters[2].Hit());
        }

        [Test]
        public static void ValidateRefusesASnapshot()
        {
            using Brawl cheat = Brawl.Make((_, game) => ++game.State.Fighters[0].Health), honest = Brawl.Make();
            Expect.Equal(Status.BadData, Expect.Throws<LockstowException>(() => honest.Load(cheat.Save())).Status);
            Expect.Equal(1_000_000, honest.State.Fighters[0].Health);
        }

        [Test]
        public static void ARenamedFieldLoadsByItsEarlierName()
        {
            using Holding<int> old = Game.Create<Holding<int>>(new Setup());
            using Renamed renamed = Game.Create<Renamed>(new Setup());
            old.State.Value = 12;
            old.Advance();
            renamed.Load(old.Save());
            Expect.Equal(12, renamed.State.Health);
        }

        [Test]
        public static void StartMayWriteToATable()
        {
            using Brawl game = Brawl.Make((callback, made) =>
            {
                if (callback == "Start") made.Bruises[ulong.MaxValue] = made.Bruises[1] = new Bruise { Size = 3 };
                else foreach (var (key, _) in made.Bruises) made.Bruises.Remove(key);
            });
            game.Advance();
            Expect.Equal(0, game.Bruises.Count);
            game.Rewind(0);
            Expect.Equal((2, 3), (game.Bruises.Count, game.Bruises[1].Size));
        }

        [Test]
        public static void InputsMayBeAnyBytes()
        {
            using Brawl game = Brawl.Make(), plain = Brawl.Make();
            Expect.Equal(plain.Advance(new Pad { Block = true }),
                game.AdvanceBytes(new byte[] { 0, 200 }, new byte[] { 9, 9, 9 }));
            Expect.Equal(plain.Advance(default, Jab), game.AdvanceBytes(Array.Empty<byte>(), new byte[] { 5, 0 }));
        }

        [Test]
        public static void StateThatCannotBeHashedIsRefused()
        {
            Expect.Contains("Holder`1.Value cannot be hashed or saved, since Int32[] is a reference. Use an array",
                Refusal<int[]>());
            Expect.Contains("String is a reference", Refusal<string>());
            Expect.Contains("IntPtr is a reference or an address", Refusal<IntPtr>());
            Expect.Contains("Decimal is laid out as each runtime likes", Refusal<decimal>());
            Expect.Contains("Value[0] is a floating-point number, whose results differ between machines. Use Fixed",
                Refusal<Array2<float>>());
            Expect.Contains("padding after Holder`1.Value.Player", Refusal<Punched>());
        }

        [Test]
        public static void OneBuildMayHoldFloatsAndPadding()
        {
            using Holding<Drift> game = Game.Create(new Setup(), () => new Holding<Drift> { OneBuild = "1.0" });
            ulong still = game.Hash;
            byte[] snapshot = game.Save();
            game.State.Value = new Drift { Lane = 1, Speed = 0.5 };
            game.Advance();
            game.Load(snapshot);
            Expect.Equal((still, 0.0), (game.Hash, game.State.Value.Speed));
        }

        [Test]
        public static void AReplayPlaysAndSeeks()
        {
            using Brawl game = Brawl.Make();
            using var memory = new MemoryRecording();
            game.Record(memory);
            ulong[] hashes = Enumerable.Range(0, 20).Select(_ => game.Advance(Jab)).ToArray();
            game.Mark("bell");
            game.FinishRecording();
            using Replay replay = Replay.FromBytes(memory.ToArray());
            Expect.Equal(("brawl", 20U, true, (19U, "bell")),
                (replay.GameId, replay.EndFrame, replay.IsComplete, replay.GetMarks().Single()));
            Expect.Equal((hashes[3], 5), (replay.ReadFrame(3).Hash, replay.ReadFrame(3).Inputs[0]![0]));
            Playback<Brawl> playback = replay.Play<Brawl>();
            while (playback.Step()) Expect.Equal(hashes[playback.Game.Frame - 1], playback.Game.Hash);
            Expect.Equal(20U, playback.Game.Frame);
            playback.Seek(4);
            Expect.Equal(999_980, playback.Game.State.Fighters[1].Health);
            playback.Dispose();
            Expect.Equal(true, playback.Game.IsDisposed);
        }

        [Test]
        public static void TheCommandLineRunsTheGame()
        {
            using var files = new Scratch();
            Expect.Equal(
                0, CommandLine.Run<Brawl>("generate", "--players", "2", "--frames", "30", "-o", files["a.lsr"]));
            Expect.Equal(0, CommandLine.Run<Brawl>("selftest", files["a.lsr"]));
            Expect.Equal(30UL, Replay.Verify<Brawl>(files["a.lsr"]));
            static Game Changed() => new Brawl { Hook = (_, game) => game.State.Fighters[0].Hit() };
            Expect.Equal(1, CommandLine.Run(Changed, "verify", files["a.lsr"]));
            Expect.Equal(
                Status.Mismatch, Expect.Throws<LockstowException>(() => Replay.Verify(files["a.lsr"], Changed)).Status);
        }

        [Test]
        public static void TheCommandLineSaysWhyASetupWasRefused()
        {
            using var files = new Scratch();
            using Process tool = Program.StartAgain($"--brawl generate --players 3 -o \"{files["a.lsr"]}\"");
            string[] lines = tool.StandardError.ReadToEnd().Trim().Split('\n');
            tool.WaitForExit();
            Expect.Equal((2, "brawl: brawl is for 2 players"), (tool.ExitCode, lines.Single()));
        }

        [Test]
        public static void AnyOrderOfDisposalIsSafe()
        {
            int before = NativeObject.Undisposed.Count;
            using (var bout = new Bout())
            {
                bout.Run(30);
                var game = (Brawl)bout.Host.Game;
                ref Arena kept = ref game.State;
                game.Dispose();
                game.Dispose();
                GC.Collect();
                Expect.Equal(1_000_000, kept.Fighters[0].Health);
                Expect.Throws<ObjectDisposedException>(() => bout.Host.Update());
                Expect.Throws<ObjectDisposedException>(() => _ = bout.Host.Frame);
                Expect.Throws<ObjectDisposedException>(() => _ = game.State.Grid);
                Expect.Throws<ObjectDisposedException>(() => _ = game.Bruises.Count);
                Expect.Equal(before + 5, NativeObject.Undisposed.Count);
            }
            Expect.Contains(
                "Game.Create", Expect.Throws<InvalidOperationException>(() => new Brawl().Advance()).Message);
            Expect.Throws<ArgumentException>(() => Game.Create<Brawl>(new Setup()));
            using (Brawl rash = Brawl.Make((_, game) => game.Dispose()))
            {
                Expect.Equal(Status.WrongState, Expect.Throws<LockstowException>(() => rash.Advance()).Status);
            }
            Expect.Equal(before, NativeObject.Undisposed.Count);
        }

        [Test]
        public static void WhatIsForgottenIsDisposedOfWhenScriptsReload()
        {
            // Unity reloads by unloading a domain, which only Mono has.
            if (!Program.OnMono) return;
            using var files = new Scratch();
            AppDomain scripts = AppDomain.CreateDomain("scripts");
            scripts.SetData("recording", files["a.lsr"]);
            typeof(AppDomain).GetMethod("CreateInstance", new[] { typeof(string), typeof(string) })!
                .Invoke(scripts, new[] { typeof(Forgetful).Assembly.FullName, typeof(Forgetful).FullName });
            AppDomain.Unload(scripts);
            using Replay replay = Replay.Open(files["a.lsr"]);
            Expect.Equal((true, true), (replay.IsComplete, replay.EndFrame > 30));
        }

        private static string Refusal<T>() =>
            Expect.Throws<NotSupportedException>(() => Game.Create<Holding<T>>(new Setup())).Message;

        private sealed class Forgetful
        {
            public Forgetful()
            {
                var bout = new Bout();
                bout.Host.Record((string)AppDomain.CurrentDomain.GetData("recording")!);
                bout.Run(90);
            }
        }

        private struct Vitals
        {
            public int Health { get; set; }
        }

        private sealed class Renamed : Game<Vitals>
        {
            public override GameInfo Info => new("holding");

            protected override void Start(Setup setup) => AddEarlierName("state.health", "value");

            protected override void Step(Inputs inputs) => ++State.Health;
        }

        private struct Drift
        {
            public byte Lane;
            public double Speed;
        }

        private struct Holder<T>
        {
            public T Value;
        }

        private sealed class Holding<T> : Game<Holder<T>>
        {
            public string? OneBuild { get; set; }
            public override GameInfo Info => new("holding") { OneBuild = OneBuild };

            protected override void Step(Inputs inputs)
            {
            }
        }
    }
}
