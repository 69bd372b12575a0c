using System;
using static Lockstow.Tests.Expedition;

namespace Lockstow.Tests
{
    internal static class TransactionTests
    {
        [Test]
        public static void WholeOrNotAtAll()
        {
            using var trip = new Expedition();
            World world = trip.World;
            trip.Must(new Give(Hero, "gold", 15));
            Transaction kept = default;
            void SellHerb(Transaction deal)
            {
                kept = deal;
                deal.Apply(new Give(Hero, "herb"));
                Expect.Equal(!deal.Apply(new Pay(Hero, "gold", 10)).Succeeded, deal.IsRefused);
            }
            Expect.Equal((Refusal.None, 15L), (world.PreviewTransaction("herbs", SellHerb, 0, Hero).Refusal, world.Count(Hero, "gold")));
            Expect.Equal(Refusal.NotOwner, world.Transact("herbs", SellHerb, 1, Hero).Refusal);
            Expect.Equal(Refusal.None, world.Transact("herbs", SellHerb, 0, Hero).Refusal);
            Expect.Equal(Refusal.CannotPay, world.Transact("herbs", SellHerb, 0, Hero).Refusal);
            Expect.Equal((5L, 1L), (world.Count(Hero, "gold"), world.Count(Hero, "herb")));
            Expect.Throws<InvalidOperationException>(() => kept.Apply(new Give(Hero, "herb")));

            Expect.Equal(Refusal.NotOwner, world.Transact("theft", deal => deal.Apply(new Drop(Hero, "gold")), player: 1).Refusal);
            Outcome outcome = world.Transact("outer", deal =>
            {
                deal.Apply(new Give(Hero, "herb"));
                world.Transact("inner", inner => inner.Refuse(Refusal.NotReady));
                deal.Refuse();
                Expect.Equal(Refusal.NotReady, deal.Apply(new Give(Hero, "stone")).Refusal);
            });
            Expect.Equal((Refusal.NotReady, 1L), (outcome.Refusal, world.Count(Hero, "herb")));
        }

        [Test]
        public static void AnExceptionInTheBodyTakesAllBack()
        {
            using var trip = new Expedition();
            World world = trip.World;
            static void Stumble(Transaction deal)
            {
                deal.Apply(new Give(Hero, "herb"));
                throw new FormatException("stumbled");
            }
            Expect.Contains("Stumble", Expect.Throws<FormatException>(() => world.Transact("trip", Stumble)).StackTrace!);
            Expect.Throws<FormatException>(() => world.PreviewTransaction("trip", Stumble));
            Expect.Throws<FormatException>(() => world.Transact("outer", _ => world.Transact("inner", Stumble)));
            Expect.Throws<ArgumentOutOfRangeException>(() => world.Transact("odd", deal => deal.Refuse((Refusal)999)));
            Expect.Equal(0, world.Count(Hero, "herb"));
            trip.Must(new Give(Hero, "herb"));
        }

        [Test]
        public static void PredicatesHaveTheirSay()
        {
            using var trip = new Expedition();
            World world = trip.World;
            world.Predicates = new KeepSharpSwords();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            StackId sharp = trip.Must(new Give(Hero, "sword", traits: new Trait[] { new("sharpness", 9) })).Stack;
            StackId blunt = trip.Must(new Give(Hero, "sword", traits: new Trait[] { new("sharpness", 1) })).Stack;
            Expect.Equal((Refusal.Vetoed, Refusal.None), (world.Apply(new Drop(Hero, sharp), 0).Refusal, world.Apply(new Drop(Hero, blunt), 0).Refusal));
            Expect.Equal(Refusal.NotAccepted, world.Apply(new Give(Hero, "stone", target: "pack")).Refusal);
            trip.Must(new Give(Friend, "axe"));
            Expect.Equal(Refusal.Vetoed, world.Apply(new DrawStack(Friend, "axe"), 1).Refusal);
            trip.Must(new Lay("herb", new(40, 0)));
            trip.Must(new Lay("oak", new(-40, 0)));
            Expect.Equal((true, false), (world.Apply(new Pickup(Hero, "herb"), 0).Succeeded, world.Apply(new Pickup(Hero, "oak"), 0).Succeeded));
            world.Predicates = null;
            Expect.Equal(Refusal.None, world.Apply(new Drop(Hero, sharp), 0).Refusal);
        }

        [Test]
        public static void AnExceptionInAPredicateRefuses()
        {
            using var trip = new Expedition();
            World world = trip.World;
            trip.Must(new Give(Hero, "herb"));
            world.Predicates = new Meddler(() => throw new FormatException("no answer"));
            Expect.Throws<FormatException>(() => world.Apply(new Drop(Hero, "herb"), 0));
            Outcome outcome = world.Transact("caught", deal =>
            {
                deal.Apply(new Give(Hero, "stone"));
                Expect.Throws<FormatException>(() => deal.Apply(new Drop(Hero, "herb")));
            }, player: 0);
            Expect.Equal((Refusal.Vetoed, 1L, 0L), (outcome.Refusal, world.Count(Hero, "herb"), world.Count(Hero, "stone")));
            world.Predicates = new Meddler(() => world.Count(Hero, "herb"));
            Expect.Equal(Status.WrongState, Expect.Throws<LockstowException>(() => world.Apply(new Drop(Hero, "herb"), 0)).Status);
        }

        internal sealed class KeepSharpSwords : Predicates
        {
            public override bool Accepts(ActorId actor, ContainerId container, ItemId item) => item != "stone" || container != "pack";

            public override bool Allows(ActorId actor, HandAction action, StackId stack, ItemId item) =>
                actor != Friend || action != HandAction.Draw || item != "axe";

            public override bool Permits(Attempt attempt) =>
                !(attempt.Action == ItemAction.Drop && attempt.Owner == Hero && attempt.Stack.Item == "sword" && attempt.Trait("sharpness") >= 5);

            public override bool InRange(ActorId actor, Vec2 from, Vec2 target, ActorId other, bool withinPickupRange) =>
                withinPickupRange || target.X > from.X;

            public override Fixed SearchRadius(ActorId actor) => 50;
        }

        internal sealed class Meddler : Predicates
        {
            private readonly Action _meddle;

            public Meddler(Action meddle) => _meddle = meddle;

            public override bool Permits(Attempt attempt)
            {
                _meddle();
                return true;
            }
        }
    }
}
