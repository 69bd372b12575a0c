using System;
using System.Linq;
using System.Runtime.InteropServices;
using static Lockstow.Tests.Expedition;

namespace Lockstow.Tests
{
    internal static class CommandTests
    {
        private static readonly Vec2 Spot = new((Fixed)1.5m, -2);
        private static readonly Trait[] Sharp = { new("sharpness", (Fixed)(-0.5m)) };
        private static readonly Within InBag = new Within().In("bag");

        /// <summary>Every command, with every field away from its default.</summary>
        private static readonly (ICommand Command, string Text)[] Cases =
        {
            (new Spawn("coffer", "Kiste-ä", null, Spot, ulong.MaxValue), "spawn Kiste-ä coffer player nobody at 1.5 -2 entity 18446744073709551615"),
            (new Spawn("coffer", "box2"), "spawn box2 coffer"),
            (new Place("patch", Spot), "place patch at 1.5 -2"),
            (new Give(Hero, "potion"), "hero give potion"),
            (new Give(Hero, "sword", 3, "bank", true, Sharp), "hero give sword*3 to bank partial with sharpness=-0.5"),
            (new EquipNew(Hero, "ruby", new("sockets", 1), 2, "pack", Sharp, new Within().In("helm")),
                "hero equip-new ruby*2 to sockets[1] in helm return pack with sharpness=-0.5"),
            (new Consume(Hero, new StackId(7), 2), "hero consume @7*2"),
            (new SetTrait(Hero, "sword", "sharpness", 9), "hero set-trait sword sharpness 9"),
            (new ForceDraw(Hero, new Address("pack", 2)), "hero force-draw pack[2]"),
            (new Busy(Hero, 12), "hero busy 12"),
            (new Interrupt(Hero), "hero interrupt"),
            (new Freeze(Hero, 4), "hero freeze 4"),
            (new Tag(Hero, "state.wet"), "hero tag state.wet"),
            (new Untag(Hero, "state.wet"), "hero untag state.wet"),
            (new SetStyle(Hero, "calm"), "hero style calm"),
            (new SetConfig(Hero, "plain"), "hero config plain"),
            (new Possess(Hero, Friend), "hero possess friend"),
            (new Teleport(Hero, Spot), "hero teleport 1.5 -2"),
            (new Load(Hero, Enumerable.Repeat((byte)0xAB, 300).ToArray()), $"hero load \"{string.Concat(Enumerable.Repeat("ab", 300))}\""),
            (new Remove(Hero, drop: true), "hero remove drop"),
            (new Remove(Hero, dismiss: true), "hero remove dismiss"),
            (new SetOwner(Hero, 1), "hero owner 1"),
            (new RemoveSpawner(new(3)), "remove-spawner 3"),
            (new Despawn(new(5)), "despawn @5"),
            (new Move(Hero, StackRef.First("gold").In("bag").Of(Chest), Target.At(new("satchel", 1)).In("bag").Of(Friend), 2, true),
                "hero move gold*2 in bag of chest to satchel[1] in bag of friend partial"),
            (new Move(Hero, "gold", Target.Anywhere), "hero move gold to anywhere"),
            (new Transfer(Hero, "gold", Friend, 2, true), "hero transfer gold*2 to friend partial"),
            (new Drop(Hero, StackRef.First("bullet").In(StackRef.At(new("well", 0)).In("rifle").In("bag").Of(Chest)), 1),
                "hero drop bullet*1 in well[0] in rifle in bag of chest"),
            (new DropHeld(Hero), "hero drop-held"),
            (new Pickup(Hero, "herb", true, new(8)), "hero pickup herb @8 partial"),
            (new Rotate(Hero, new Address("pack", 1, 2, true)), "hero rotate pack[1,2,r]"),
            (new Sort(Hero, "satchel", InBag), "hero sort satchel in bag"),
            (new Combine(Hero, "brew", 2, "herb"), "hero combine brew*2 using herb"),
            (new Use(Hero, StackRef.OnSlot(1)), "hero use belt[1]"),
            (new Use(Hero, StackRef.ById(new(7), "potion")), "hero use @7:potion"),
            (new Equip(Hero, "ruby", new Address("sockets", 1), Chest, new Within().In("helm")), "hero equip ruby to sockets[1] in helm from chest"),
            (new Unequip(Hero, "helm", Chest), "hero unequip helm to chest"),
            (new Select(Hero, new("satchel", 2), InBag), "hero select satchel[2] in bag"),
            (new Scroll(Hero, "satchel", Direction.Prev, InBag), "hero scroll satchel in bag prev"),
            (new Assign(Hero, "sword", 2), "hero assign sword to 2"),
            (new Unassign(Hero, 2), "hero unassign 2"),
            (new Press(Hero, 1), "hero press 1"),
            (new Draw(Hero, 1), "hero draw 1"),
            (new Stow(Hero, 1), "hero stow 1"),
            (new DrawStack(Hero, "sword"), "hero draw-stack sword"),
            (new StowStack(Hero, "sword"), "hero stow-stack sword"),
            (new Cycle(Hero, Direction.Prev), "hero cycle prev"),
            (new Open(Hero, Chest, "box"), "hero open chest box"),
            (new Close(Hero, Chest), "hero close chest"),
            (new Pay(Hero, "gold", 9), "hero pay gold*9"),
            (new GrantLoot(Hero, "purse"), "hero grant purse"),
            (new Scatter("purse", Spot), "scatter purse at 1.5 -2"),
            (new Lay("sword", Spot, 2, Sharp), "lay sword*2 at 1.5 -2 with sharpness=-0.5"),
            (new SetStat(Hero, "strength", 10), "hero set-stat strength 10"),
            (new TakeAll(Hero, "box", new Within().Of(Chest)), "hero take-all box of chest"),
            (new Fill(Hero, "magazine"), "hero fill magazine"),
            (new Buy(Hero, "potion", Smith, 2), "hero buy potion*2 from smith"),
            (new Sell(Hero, "herb", Smith, 2), "hero sell herb*2 to smith"),
            (new Offer(Hero, "herb", Friend, 2), "hero offer herb*2 to friend"),
            (new Withdraw(Hero, Friend), "hero withdraw friend"),
            (new Accept(Hero, Friend, 3), "hero accept friend revision 3"),
        };

        [Test]
        public static void EveryCommandPrintsAsItsText()
        {
            using var trip = new Expedition();
            Expect.Equal("", string.Join("\n", Cases.Where(one => trip.World.Print(one.Command) != one.Text).Select(one => trip.World.Print(one.Command))));
            foreach ((ICommand command, string text) in Cases)
            {
                Expect.Equal(true, new CommandList().Add(command).Bytes.ToArray().SequenceEqual(trip.World.Encode(text)), text);
                bool wasForbidden = trip.World.Preview(command, player: 0).Outcome.Refusal == Refusal.NotAuthority;
                Expect.Equal(command.NeedsAuthority, wasForbidden, text);
            }
            var all = typeof(ICommand).Assembly.GetTypes().Where(type => type.IsValueType && typeof(ICommand).IsAssignableFrom(type));
            Expect.Equal("", string.Join(" ", all.Except(Cases.Select(one => one.Command.GetType()))), "commands without a case:");
        }

        [Test]
        public static void EnumsHaveTheLibrarysNumbers()
        {
            static string Plain(IntPtr name) => (Marshal.PtrToStringAnsi(name) ?? "").Replace("_", "").ToUpperInvariant();
            string[] refusals = Enum.GetNames(typeof(Refusal)).Append("").ToArray(), kinds = Enum.GetNames(typeof(EventKind)).Append("").ToArray();
            for (uint at = 0; at < refusals.Length; ++at) Expect.Equal(refusals[at].ToUpperInvariant(), Plain(RefusalName(at)));
            for (uint at = 0; at < kinds.Length; ++at) Expect.Equal(kinds[at].ToUpperInvariant(), Plain(EventKindName(at)));
        }

        [Test]
        public static void OutcomesAndPreviews()
        {
            using var trip = new Expedition();
            World world = trip.World;
            Outcome given = world.Apply(new Give(Hero, "potion", count: 23, partial: true));
            Expect.Equal((true, 3, (ContainerId)"pack", new StackId(1)), (given.Succeeded, given.Remainder, given.Container, given.Stack));
            Outcome refused = world.Apply(new Drop(Hero, "potion"), player: 1);
            Expect.Equal((false, Refusal.NotOwner, "That is not yours to command."), (refused.Succeeded, refused.Refusal, refused.ToString()));
            Expect.Equal(Refusal.NotAuthority, world.Apply("hero give herb", player: 0).Refusal);

            StackId bandage = trip.Must(new Give(Friend, "bandage")).Stack;
            Preview preview = world.Preview(new Use(Friend, bandage), player: 1);
            Expect.Equal((1, HandAction.Use, bandage, 20), (preview.StepCount, preview.Step(0).Action, preview.Step(0).Stack, preview.Step(0).Frames));
            Expect.Throws<ArgumentOutOfRangeException>(() => preview.Step(1));
            Expect.Equal(null, world.Actor(Friend)!.Value.Step);
            Expect.Equal(1, world.Preview("friend use bandage").StepCount);
            trip.Must(new Use(Friend, bandage));
            Expect.Equal((ItemId)"bandage", world.Actor(Friend)!.Value.Step!.Value.Item);
        }

        [Test]
        public static void MistakesThrow()
        {
            using var trip = new Expedition();
            World world = trip.World;
            Expect.Equal("count", Expect.Throws<ArgumentOutOfRangeException>(() => world.Apply(new Give(Hero, "herb", -1))).ParamName);
            Expect.Throws<ArgumentOutOfRangeException>(() => world.Apply(new Interrupt(Hero), player: 255));
            Expect.Throws<ArgumentOutOfRangeException>(() => world.Apply(new SetOwner(Hero, -1)));
            Expect.Throws<ArgumentNullException>(() => world.Apply(new Give(Hero, (string)null!)));
            Expect.Contains("potion", Expect.Throws<LockstowException>(() => world.Apply("hero give potoin")).Message);
            Expect.Equal(Status.BadData, Expect.Throws<LockstowException>(() => world.ApplyBytes(new byte[] { 200 })).Status);
            Expect.Equal(Refusal.UnknownName, world.Apply(new Give(Hero, "potoin")).Refusal);
            Expect.Equal(false, world.Apply(default(Tag)).Succeeded);
            trip.Dispose();
            Expect.Throws<ObjectDisposedException>(() => world.Stacks(Hero));
        }

        [Test]
        public static void CommandsAndQueriesMakeNoGarbage()
        {
            using var trip = new Expedition();
            World world = trip.World;
            trip.Must(new Give(Hero, "bag"));
            var slots = new SlotView[3];
            Span<StackView> stacks = stackalloc StackView[4];
            var events = new RulesEvent[512];
            var list = new CommandList();
            CommandList[] inputs = { list };
            world.Predicates = new TransactionTests.KeepSharpSwords();
            Action<Transaction> pay = deal => deal.Apply(new Pay(Hero, "gold"));
            long before = 0;
            for (int round = 0; round < 20; ++round)
            {
                if (round == 10) before = GC.GetAllocatedBytesForCurrentThread();
                bool done = world.Apply(new Give(Hero, "gold", 2, Target.Container("satchel").In("bag"))).Succeeded
                    && world.Preview(new Drop(Hero, "gold"), player: 0).Outcome.Succeeded
                    && world.Transact("toll", pay, player: 0, Hero).Succeeded
                    && world.Apply(new Consume(Hero, world.Stacks(Hero, stacks)[1])).Succeeded
                    && world.Belt(Hero, slots).Length == 3 && world.Events(events).Length > 0
                    && !world.HasTag(Hero, "wet") && world.Name((ItemId)"gold").Length == 4;
                list.Clear();
                list.Add(new Press(Hero, 1));
                trip.Game.Advance(inputs);
                if (!done) throw new InvalidOperationException($"round {round}");
            }
            Expect.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        }

        [DllImport("lockstow_c", EntryPoint = "lockstow_refusal_name")]
        private static extern IntPtr RefusalName(uint refusal);

        [DllImport("lockstow_c", EntryPoint = "lockstow_event_kind_name")]
        private static extern IntPtr EventKindName(uint kind);
    }
}
