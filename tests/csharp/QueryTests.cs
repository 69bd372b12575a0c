using System;
using System.Linq;
using static Lockstow.Tests.Expedition;

namespace Lockstow.Tests
{
    internal static class QueryTests
    {
        [Test]
        public static void ActorsAndWhatTheyCarry()
        {
            using var trip = new Expedition();
            World world = trip.World;
            StackId lantern = trip.Must(new Give(Hero, "lantern")).Stack;
            trip.Must(new Give(Hero, "brick", 12));
            trip.Must(new Assign(Hero, lantern, 0));
            trip.Must(new ForceDraw(Hero, lantern));
            trip.Must(new Teleport(Hero, new(3, 4)));
            trip.Must(new Tag(Hero, "state.wet"));
            trip.Must(new Busy(Hero, 5));

            Expect.Equal("hero friend chest smith", string.Join(" ", world.Actors().Select(actor => world.Name(actor))));
            ActorView hero = world.Actor(Hero)!.Value;
            Expect.Equal((0, "adventurer", "row", 99UL, new Vec2(3, 4), 5U), (hero.Player, world.Name(hero.Kind), world.Name(hero.Belt), hero.Entity, hero.Position, hero.BusyUntil));
            Expect.Equal((null, null), (world.Actor(Chest)!.Value.Player, world.Actor(new(9))));
            Expect.Equal(Status.NotFound, Expect.Throws<LockstowException>(() => world.Stacks(new(9))).Status);
            Expect.Equal((true, false, 12L), (world.HasTag(Hero, "state"), world.HasTag(Friend, "state"), world.Count(Hero, "brick")));
            Expect.Equal(((ContainerId)"pack", 24m, null), world.Containers(Hero).Select(one => (one.Id, one.Weight, one.ActiveSlot)).First());

            StackView bricks = world.Stacks(Hero)[2];
            Expect.Equal((2, 2, true, false, null), (bricks.Count, bricks.Address!.Value.X, bricks.IsCarried, bricks.IsDrawn, bricks.Slot));
            Expect.Equal((lantern, null), (world.InPlace(Hero, "left")!.Value.Id, world.InPlace(Hero, "right")));
            Expect.Equal((lantern, true, null), (world.Belt(Hero)[0].Stack!.Value.Id, world.Belt(Hero)[0].IsLit, world.Belt(Hero)[2].Stack));
            Expect.Equal(("shine", lantern), world.Abilities(Hero).Select(one => (one.Name, one.Source)).Single());
            Expect.Equal(("lamp", "hand_l", new Vec3(1, 2, 3), new Vec3(1, 1, 1)), world.Shown(Hero).Select(one => (one.Asset, one.Socket, one.Offset, one.Scale)).Single());
        }

        [Test]
        public static void GearAndCooldowns()
        {
            using var trip = new Expedition();
            World world = trip.World;
            Expect.Equal(false, world.MeetsRequirements(Hero, "greathelm"));
            trip.Must(new SetStat(Hero, "strength", 10));
            trip.Must(new EquipNew(Hero, "greathelm", new("body", 2)));
            Expect.Equal(((Fixed)10, (Fixed)15, true), (world.BaseStat(Hero, "strength"), world.Stat(Hero, "strength"), world.MeetsRequirements(Hero, "greathelm")));
            StackId pike = trip.Must(new EquipNew(Hero, "pike", new("body", 0))).Stack;
            Expect.Equal((pike, true), (world.Blocker(Hero, "body", 1), world.Blocker(Hero, "body", 3).IsNone));
            StackId sword = trip.Must(new Give(Friend, "sword")).Stack;
            Expect.Equal(((Fixed)5, null), (world.Trait(sword, "sharpness"), world.Trait(pike, "sharpness")));
            trip.Must(new Give(Friend, "tonic"));
            trip.Must(new Use(Friend, "tonic"));
            Expect.Equal(10, world.CooldownLeft(Friend, "elixir"));
        }

        [Test]
        public static void HoldersAndTheGround()
        {
            using var trip = new Expedition();
            World world = trip.World;
            StackId bag = trip.Must(new Give(Hero, "bag")).Stack;
            trip.Must(new Give(Hero, "brick", 2, Target.At(new("satchel", 1)).In(bag)));
            Expect.Equal((bag, 1), world.Contents(Hero, bag).Select(one => (one.Holder, one.Address!.Value.X)).Single());
            Expect.Equal(4m, world.HeldContainers(Hero, bag).Single().Weight);
            Expect.Equal(Refusal.NotOwner, world.Access(Friend, Hero, "satchel", bag));
            trip.Must(new Open(Friend, Hero, "pack"));
            Expect.Equal(Refusal.None, world.Access(Friend, Hero, "satchel", bag));
            Expect.Equal((Hero, (ContainerId)"pack"), world.Openings(Friend).Select(one => (one.Owner, one.Container)).Single());

            trip.Must(new Drop(Hero, bag));
            Expect.Equal(2, world.GroundContents(bag).Single().Count);
            for (int x = 1; x < 100; ++x) trip.Must(new Lay("stone", new(10 * x, 0)));
            Expect.Equal(new Vec2(50, 0), world.GroundNear(new(51, 0), 2).Single().Position);
            var room = new GroundView[100];
            Expect.Equal((100, true), (world.Ground(room).Length, room.Any(one => one.Id == bag)));
            Expect.Equal(100, world.Ground(new GroundView[3]).Length, "with too little room");
            SpawnerId patch = trip.Must(new Place("patch")).Spawner;
            trip.Must(new Pickup(Hero, "herb"));
            Expect.Equal((patch, (ItemId)"herb", 600U), world.Spawners().Select(one => (one.Id, one.Item, one.ReadyAt)).Single());
            Expect.Equal(patch, world.Events().Single(one => one.Kind == EventKind.PickedUp).Spawner);
        }

        [Test]
        public static void ShopsTradesAndTheirEvents()
        {
            using var trip = new Expedition();
            World world = trip.World;
            trip.Must(new Give(Hero, "gold", 40));
            trip.Must(new Give(Hero, "gold", 100, "bank"));
            Expect.Equal(40, world.Spendable(Hero, "gold"));
            Expect.Equal(30, world.Prices(Smith).Single(one => one.Sells && one.Item == "sword" && one.Currency == "gold").Price);
            trip.Must(new Offer(Hero, "gold", Friend, 7));
            trip.Must(new Accept(Friend, Hero, world.Trade(Friend, Hero)!.Value.Revision));
            Expect.Equal((Friend, 1, false, true), world.Trades(Hero).Select(one => (one.Other, one.Revision, one.Accepted, one.OtherAccepted)).Single());
            Expect.Equal((7, 40), world.Offers(Hero, Friend).Select(one => (one.Count, one.Stack.Count)).Single());
            Expect.Equal(null, world.Trade(Hero, Smith));
            trip.Game.Advance();

            trip.Must(new Accept(Hero, Friend, 1));
            RulesEvent changed = world.Events().Single(one => one.Kind == EventKind.CountChanged);
            Expect.Equal((Hero, 0, 33, 40, true, false), (changed.Actor, changed.Player, changed.Count, changed.OldCount, changed.Other.IsNone, changed.IsPrivate));
            RulesEvent traded = world.Events().Last(one => one.Kind == EventKind.Traded);
            Expect.Equal((Hero, 0, true, null), (traded.Actor == Hero ? Hero : traded.Other, traded.OldCount, traded.IsPrivate, traded.Slot));
            Expect.Contains("count_changed", world.Print(changed));
        }

        [Test]
        public static void DataAndDisplay()
        {
            using Content content = ReadContent();
            Expect.Equal(((Fixed)2.5m, "Fire"), (content.DataNumber("lantern", "Oil"), content.DataText("lantern", "school")));
            Expect.Equal(((Fixed)3, "Laterne für zwei"), (content.DisplayNumber("lantern", "order"), content.DisplayText("lantern", "name")));
            Expect.Equal((null, null), (content.DataNumber("lantern", "order"), content.DisplayText("sword", "name")));
            Expect.Contains("is text", Expect.Throws<LockstowException>(() => content.DataNumber("lantern", "school")).Message);
            Expect.Contains("is a number", Expect.Throws<LockstowException>(() => content.DataText("lantern", "oil")).Message);
        }

        [Test]
        public static void SavesLoadIntoPatchedContent()
        {
            static RulesGame WithBank(int capacity)
            {
                using Content content = Content.Parse($"[item.gold]\n[container.bank]\ncapacity = {capacity}\n[actor.a]\ncontainers = ['bank']");
                var game = new RulesGame(new Setup { Players = 1, Content = content });
                game.World.Apply(new Spawn("a", "k"));
                game.Advance();
                return game;
            }
            using RulesGame old = WithBank(4), patched = WithBank(2);
            old.World.Apply(new Give(Hero, "gold", target: new Address("bank", 3)));
            old.Advance();
            byte[] snapshot = old.Save(), save = old.World.SaveActor(Hero);

            Expect.Contains("strict", Expect.Throws<LockstowException>(() => patched.World.LoadSnapshot(snapshot, strict: true)).Message);
            Expect.Contains("strict", Expect.Throws<LockstowException>(() => patched.World.LoadActor(Hero, save, strict: true)).Message);
            Expect.Equal(0, patched.World.Count(Hero, "gold"));
            Expect.Equal("k: moved gold from bank[3] to bank", patched.World.LoadSnapshot(snapshot).Single().ToString());
            LoadNote note = patched.World.LoadActor(Hero, save).Single();
            Expect.Equal((LoadFate.Moved, Hero, "gold", 1, "bank[3]", "bank"), (note.Fate, note.Actor, note.What, note.Count, note.From, note.To));
            Expect.Equal((true, 1L), (patched.World.Apply(new Load(Hero, save)).Succeeded, patched.World.Count(Hero, "gold")));
        }
    }
}
