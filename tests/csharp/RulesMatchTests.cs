using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using static Lockstow.Tests.Expedition;

namespace Lockstow.Tests
{
    internal static class RulesMatchTests
    {
        [Test]
        public static void ListsOfCommandsAreInputs()
        {
            using var trip = new Expedition();
            trip.Must(new Give(Hero, "gold", 50));
            trip.Must(new Give(Friend, "herb", 5));
            var first = new CommandList();
            for (int coin = 0; coin < 40; ++coin) first.Add(new Drop(Hero, "gold", 1));
            trip.Game.Advance(first, new CommandList().Add(new Drop(Hero, "gold")).AddBytes(trip.World.Encode("friend drop herb*2")));
            Expect.Equal((10L, 3L), (trip.World.Count(Hero, "gold"), trip.World.Count(Friend, "herb")));
        }

        [Test]
        public static void ASessionCarriesCommandsAndEvents()
        {
            using Content content = ReadContent();
            var setup = new Setup { Players = 2, Content = content };
            using var network = new SimNetwork(quality: new LinkQuality { Latency = TimeSpan.FromMilliseconds(40) });
            using Market hostGame = Game.Create<Market>(setup), guestGame = Game.Create<Market>(setup);
            using Session host = new(hostGame, network.AddPeer()), guest = new(guestGame, network.AddPeer());
            var confirmed = new List<(uint Frame, RulesEvent Event)>();
            uint? due = null;
            for (int tick = 0; tick < 1000 && (due == null || host.ConfirmedFrame < due + 2); ++tick)
            {
                network.Advance(TimeSpan.FromMilliseconds(16));
                host.Update(network.Now);
                guest.Update(network.Now);
                if (due == null && guest.Frame > 5) due = guest.Submit(new Transfer(Friend, "herb", Hero, count: 2));
                confirmed.AddRange(host.Events.Where(one => one.Status == EventStatus.Confirmed).Select(one => (one.Frame, one.Rules!.Value)));
            }
            var arrival = confirmed.Single(one => one.Event.Kind == EventKind.StackAdded && one.Event.Actor == Hero);
            Expect.Equal((due, (ItemId)"herb", 2), (arrival.Frame, arrival.Event.Item, arrival.Event.Count));
            Expect.Equal((2L, 2L), (hostGame.World.Count(Hero, "herb"), guestGame.World.Count(Hero, "herb")));
            Expect.Equal(Refusal.None, hostGame.World.PreviewTransaction("look", deal => deal.Apply(new Pay(Hero, "herb", 2))).Refusal);
            Expect.Equal(Status.WrongState, Expect.Throws<LockstowException>(() => hostGame.World.Apply(new Give(Hero, "herb"))).Status);
        }

        [Test]
        public static void APredicateThatThrowsInAStepUndoesTheFrame()
        {
            using Content content = ReadContent();
            using Market game = Game.Create<Market>(new Setup { Players = 2, Content = content });
            ulong before = game.Advance();
            game.World.Predicates = new TransactionTests.Meddler(() => throw new FormatException("no answer"));
            CommandList[] inputs = { new(), new CommandList().Add(new Drop(Friend, "herb")) };
            Expect.Throws<FormatException>(() => game.Advance(inputs));
            Expect.Equal((1U, before), (game.Frame, game.Hash));
            game.World.Predicates = null;
            game.Advance(inputs);
            Expect.Equal(0, game.World.Count(Friend, "herb"));
        }

        [Test]
        public static void TheExampleTellsItsStory()
        {
            TextWriter console = Console.Out;
            using var printed = new StringWriter { NewLine = "\n" };
            Console.SetOut(printed);
            try
            {
                InventoryExample.Main();
            }
            finally
            {
                Console.SetOut(console);
            }
            Expect.Equal(ReadSource("tools/examples/csharp_inventory/output.txt").Replace("\r", ""), printed.ToString());
        }

        private sealed class Market : CustomGame
        {
            public override GameInfo Info => new("market") { UsesRules = true, InputsAreLists = true };

            protected override void Start(Setup setup)
            {
                for (int player = 0; player < setup.Players; ++player) World.Apply(new Spawn("adventurer", $"p{player}", player));
                World.Apply(new Give(Friend, "herb", 5));
            }

            protected override void Step(Inputs inputs) => World.ApplyInputs(inputs);
        }
    }
}
