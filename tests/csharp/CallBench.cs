using System;
using System.Linq;

namespace Lockstow.Tests
{
    /// <summary>Times each call as tools/bench/c_calls.c does, with typed commands, and counts its garbage.</summary>
    internal sealed class CallBench : IDisposable
    {
        private const int MostPairs = 500;

        private static readonly ItemId Herb = "herb", Potion = "potion", Gold = "gold", Bag = "bag", Helm = "helm";
        private static readonly ContainerId Sack = "sack", Pouch = "pouch", Bank = "bank", Body = "body";
        private static readonly RecipeId Brew = "brew";
        private static readonly LootId Purse = "purse";
        private static readonly StatId Armor = "armor";

        private readonly StackView[] _stacks = new StackView[64];
        private readonly ContainerView[] _containers = new ContainerView[8];
        private readonly OpeningView[] _openings = new OpeningView[8];
        private readonly OfferView[] _offers = new OfferView[8];
        private readonly PriceView[] _prices = new PriceView[8];
        private readonly GroundView[] _ground = new GroundView[8];
        private readonly AbilityView[] _abilities = new AbilityView[8];
        private readonly ShownView[] _shown = new ShownView[8];
        private readonly SlotView[] _slots = new SlotView[16];
        private readonly RulesEvent[] _events = new RulesEvent[64];
        private readonly CommandList[] _input = { new() };

        private readonly Content _content = Content.Parse(Expedition.ReadSource("tools/bench/calls.toml"));
        private readonly RulesGame _game;
        private readonly Router _router;
        private readonly byte[] _recording;
        private readonly Replay _replay;
        private readonly Playback<RulesGame> _playback;
        private readonly uint _actors;
        private byte[] _snapshot = Array.Empty<byte>();
        private FixedRandom _random = FixedRandom.Stream(1, "bench");
        private uint _turn, _read;

        private CallBench(uint actors)
        {
            (_actors, _router) = (actors, new Router(_content));
            _game = new RulesGame(new Setup { Players = 1, Content = _content });
            for (int index = 0; index < actors; ++index)
            {
                Must(new Spawn("ranger", $"guard{index + 1}", 0, new Vec2(index / 2 * 10, 0)));
                _game.Advance();
            }
            using var memory = new MemoryRecording();
            _game.Record(memory);
            for (uint frame = 0; frame < actors; ++frame) _game.Advance(Rebuild(_input, new Press(PairAt(frame).A, 0)));
            _game.FinishRecording();
            _replay = Replay.FromBytes(_recording = memory.ToArray());
            _playback = _replay.Play<RulesGame>();
        }

        private World World => _game.World;

        // One pass through these leaves each actor with what it had.
        private Call[] Calls() => new Call[]
        {
            new("give", p => Must(new Give(p.A, Herb, 6))),
            new("move into a bag", p => Must(new Move(p.A, Herb, Target.Container(Pouch).In(Bag), 2))),
            new("open", p => Must(new Open(p.A, p.B, Bank))),
            new("move to a bank", p => Must(new Move(p.A, Herb, Target.Container(Bank).Of(p.B), 2))),
            new("access", p => World.Access(p.A, p.B, Bank)),
            new("openings", p => World.Openings(p.A, _openings)),
            new("contents", p => World.Contents(p.A, p.Bag, _stacks)),
            new("held_containers", p => World.HeldContainers(p.A, p.Bag, _containers)),
            new("take-all", p => Must(new TakeAll(p.A, Bank, new Within().Of(p.B)))),
            new("close", p => Must(new Close(p.A, p.B))),
            new("combine", p => Must(new Combine(p.A, Brew))),
            new("use", p => Must(new Use(p.A, Potion))),
            new("sell", p => Must(new Sell(p.A, Herb, p.B, 1))),
            new("buy", p => Must(new Buy(p.A, Herb, p.B))),
            new("offer", p => Must(new Offer(p.A, Herb, p.B, 1))),
            new("trades", p => p.Revision = World.Trade(p.A, p.B)!.Value.Revision),
            new("offers", p => World.Offers(p.A, p.B, _offers)),
            new("prices", p => World.Prices(p.B, _prices)),
            new("spendable", p => World.Spendable(p.A, Herb)),
            new("accept", p => Must(new Accept(p.A, p.B, p.Revision))),
            new("accept, which trades", p => Must(new Accept(p.B, p.A, p.Revision))),
            new("transfer", p => Must(new Transfer(p.B, Herb, p.A))),
            new("fill", p => Must(new Fill(p.A, Bag))),
            new("pay", p => Must(new Pay(p.A, Herb, 4))),
            new("grant", p => Must(new GrantLoot(p.A, Purse))),
            new("scatter", p => Must(new Scatter(Purse, p.Place))),
            new("ground_near", p => World.GroundNear(p.Place, 5, _ground)),
            new("pickup", p => Must(new Pickup(p.A, Gold))),
            new("consume", p => Must(new Consume(p.A, Gold, 14))),
            new("equip", p => Must(new Equip(p.A, Helm))),
            new("abilities", p => World.Abilities(p.A, _abilities)),
            new("stat", p => World.Stat(p.A, "armor")),
            new("blocker", p => World.Blocker(p.A, Body, 0)),
            new("shown", p => World.Shown(p.A, _shown)),
            new("unequip", p => Must(new Unequip(p.A, Helm))),
            new("set-stat", p => Must(new SetStat(p.A, Armor, 3))),
            new("sort", p => Must(new Sort(p.A, Sack))),
            new("press", p => Must(new Press(p.A, 0))),
            new("apply_text", p => World.Apply(p.PressText, 0)),
            new("preview", p => World.Preview(new Press(p.A, 0), 0)),
            new("build_command", p => Rebuild(_input, new Press(p.A, 0))),
            new("print_command", p => World.Print(new Press(p.A, 0))),
            new("transact", p => World.Transact("twice", p.PressTwice, 0)),
            new("advance", p => _game.Advance(Rebuild(_input, new Press(p.A, 0)))),
            new("events", p => World.Events(_events)),
            new("hash", p => _ = _game.Hash),
            new("actor", p => World.Actor(p.A)),
            new("missing_actor", p => World.Actor(default)),
            new("actor_name", p => World.Name(p.A)),
            new("containers", p => World.Containers(p.A, _containers)),
            new("stacks", p => World.Stacks(p.A, _stacks)),
            new("belt", p => World.Belt(p.A, _slots)),
            new("count", p => World.Count(p.A, Herb)),
            new("cooldown_left", p => World.CooldownLeft(p.A, Herb)),
            new("missing_trait", p => World.Trait(p.Bag, "wear")),
            new("id", p => _ = new ItemId("potion")),
            new("data_number", p => _content.DataNumber(Herb, "healing")),
            new("display_text", p => _content.DisplayText(Herb, "name")),
            new("save_actor", p => p.Save = World.SaveActor(p.A)),
            new("load_actor", p => World.LoadActor(p.B, p.Save)),
            new("router_key", p => _router.Key("e", ++_turn % 2 == 0)),
            new("router_stick", p => _router.Stick("left_x", p.Number)),
            new("router_axis", p => _router.Axis("side")),
            new("router_frame", p => TapAKey()),
            new("multiply", p => p.Result = p.Number * p.Number),
            new("sine", p => p.Result = FixedMath.Sin(p.Number)),
            new("power", p => p.Result = FixedMath.Pow(p.Number, Fixed.FromRaw(100000))),
            new("normalized", p => p.Result = new Vec3(p.Number, 1, -2).Normalized.X),
            new("slerp", p => p.Result = Quat.Slerp(Quat.Identity, new Quat(0, 1, 0, 0), p.Number).W),
            new("random_below", p => _random.Below(100)),
            new("next_frame", p => _replay.ReadFrame(FrameAt(_read++))),
            new("any_frame", p => _replay.ReadFrame(FrameAt(++_turn * 7919)), once: true),
            new("seek", p => _playback.Seek(_replay.FirstFrame + (++_turn * 7919 % (_actors / 2))), once: true),
            new("playback_step", p => _playback.Step()),
            new("list_actors", p => World.Actors(), once: true),
            new("save", p => _snapshot = _game.Save(), once: true),
            new("restore", p => _game.Restore(_snapshot), once: true),
            new("load", p => _game.Load(_snapshot), once: true),
            new("open_replay", p => Replay.FromBytes(_recording).Dispose(), once: true),
        };

        public static int Run()
        {
            // .NET optimises a method only once it has been in use for a while.
            Time(100, rounds: 100);
            Call[] usual = Time(1000, rounds: 5), larger = Time(10_000, rounds: 5);
            Console.WriteLine($"{"call",-22} {"1000 actors",14} {"10000 actors",14} {"garbage",14}");
            foreach (var (one, other) in usual.Zip(larger, (one, other) => (one, other)))
            {
                Console.WriteLine($"{one.Name,-22} {one.Nanoseconds,11} ns {other.Nanoseconds,11} ns {one.Garbage,12} B");
            }
            return 0;
        }

        [Test]
        public static void OnlyCallsThatGiveTextOrArraysMakeGarbage() => Expect.Equal(
            "apply_text print_command actor_name display_text save_actor load_actor next_frame any_frame " +
            "list_actors save open_replay",
            string.Join(" ", Time(4, rounds: 3).Where(call => call.Garbage != 0).Select(call => call.Name)));

        public void Dispose()
        {
            foreach (IDisposable part in new IDisposable[] { _playback, _replay, _router, _game, _content }) part.Dispose();
        }

        private static Call[] Time(uint actors, int rounds)
        {
            using var bench = new CallBench(actors);
            Call[] calls = bench.Calls();
            int count = Math.Min((int)actors / 2, MostPairs);
            for (int round = 0; round < rounds; ++round)
            {
                Pair[] pairs = Enumerable.Range(round * count, count).Select(at => bench.PairAt((uint)at)).ToArray();
                foreach (Call call in calls)
                {
                    call.Time(pairs);
                    // After an advance, the last frame stays, so that there are events to read.
                    if (call.Name != "advance") bench._game.Advance();
                }
            }
            return calls;
        }

        private static CommandList[] Rebuild(CommandList[] input, Press press)
        {
            input[0].Clear();
            input[0].Add(press);
            return input;
        }

        private void Must<T>(T command) where T : ICommand
        {
            Refusal refusal = World.Apply(command).Refusal;
            if (refusal != Refusal.None) throw new InvalidOperationException($"{World.Print(command)}: {refusal}");
        }

        private void TapAKey()
        {
            _router.Key("e", true);
            _router.Key("e", false);
            _router.EndFrame();
        }

        private uint FrameAt(uint index) => _replay.FirstFrame + (index % _actors);

        /// <summary>Takes the pairs in a scattered order.</summary>
        private Pair PairAt(uint index)
        {
            uint number = index * 7919 % (_actors / 2);
            var a = new ActorId((2 * number) + 1);
            return new Pair
            {
                A = a,
                B = new ActorId(a.Value + 1),
                Bag = World.Stacks(a).First(stack => stack.Item == Bag).Id,
                Place = new Vec2((int)number * 10, 0),
                Number = Fixed.FromRaw(a.Value),
                PressText = $"guard{a.Value} press 0",
                PressTwice = deal =>
                {
                    deal.Apply(new Press(a, 0));
                    deal.Apply(new Press(a, 0));
                },
            };
        }

        /// <summary>Two actors who stand together.</summary>
        private sealed class Pair
        {
            public ActorId A, B;
            public StackId Bag;
            public Vec2 Place;
            public Fixed Number, Result;
            public int Revision;
            public string PressText = "";
            public Action<Transaction> PressTwice = null!;
            public byte[] Save = Array.Empty<byte>();
        }

        private sealed class Call
        {
            private readonly Action<Pair> _make;
            private readonly bool _once;

            /// <summary>With <paramref name="once"/> it is for the whole world, and not for each pair.</summary>
            public Call(string name, Action<Pair> make, bool once = false) => (Name, _make, _once) = (name, make, once);

            public string Name { get; }

            /// <summary>Each of these is for one call, in the best round.</summary>
            public long Nanoseconds { get; private set; } = long.MaxValue;

            public long Garbage { get; private set; } = long.MaxValue;

            public void Time(Pair[] pairs)
            {
                int count = _once ? 1 : pairs.Length;
                (long before, long start) = (GC.GetAllocatedBytesForCurrentThread(), ProcessorTime.Nanoseconds);
                for (int at = 0; at < count; ++at) _make(pairs[at]);
                Nanoseconds = Math.Min(Nanoseconds, (ProcessorTime.Nanoseconds - start) / count);
                Garbage = Math.Min(Garbage, (GC.GetAllocatedBytesForCurrentThread() - before) / count);
            }
        }
    }
}
