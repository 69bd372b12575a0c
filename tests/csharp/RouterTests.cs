using System.Linq;

namespace Lockstow.Tests
{
    internal static class RouterTests
    {
        private const string Keys = @"
            [context.on_foot]
            actions = [{ action = 'interact', key = 'e' }]
            axes = [{ axis = 'side', key = 'left_x' }]
            [layer.knight]
            role = 'pawn'
            bindings = [{ action = 'interact', command = 'press 0' }, { axis = 'side' }]
            [layer.door]
            enabled = false
            bindings = [{ action = 'interact', command = 'use schlüssel' }]
            [widget.menu]
            [widget.chat]
            bindings = [{ key = '*' }]
        ";

        [Test]
        public static void AKeyFiresItsBinding()
        {
            using Router router = Make();
            router.Key("e", true);
            Fired fired = router.EndFrame().Single();
            Expect.Equal(("interact", "e", Trigger.Pressed, "knight", "press 0"),
                (fired.Action, fired.Key, fired.Trigger, fired.Receiver, fired.Command));
            Expect.Equal(0, router.EndFrame().Count);
            Expect.Contains("knight", router.Trace("e"));
        }

        [Test]
        public static void KeysAndSticksAreHeldUntilAllAreReleased()
        {
            using Router router = Make();
            Fixed half = Fixed.FromRatio(-1, 2);
            router.Key("e", true);
            router.Stick("left_x", half);
            Expect.Equal((true, true, false),
                (router.IsHeld("interact"), router.IsHeld("interact", "knight"), router.IsHeld("interact", "door")));
            Expect.Equal((half, half, (Fixed)0),
                (router.Axis("side"), router.Axis("side", "knight"), router.Axis("side", "door")));
            router.ReleaseAll();
            Expect.Equal((false, (Fixed)0), (router.IsHeld("interact"), router.Axis("side")));
        }

        [Test]
        public static void LayersAndContextsAreSwitched()
        {
            using Router router = Make();
            router.EnableLayer("door");
            Expect.Equal("door:use schlüssel", Tap(router, "e"));
            router.EnableLayer("door", false);
            router.EnableContext("on_foot", false);
            Expect.Equal("", Tap(router, "e"));
            router.EnableContext("on_foot");
            Expect.Equal("knight:press 0", Tap(router, "e"));
            Expect.Equal(Status.NotFound, Expect.Throws<LockstowException>(() => router.EnableLayer("nothing")).Status);
        }

        [Test]
        public static void TheModeAndTheFocusChooseWhoHears()
        {
            using Router router = Make();
            router.SetFocus("menu", "chat");
            router.SetMode(RouterMode.Ui);
            Expect.Equal("chat:", Tap(router, "e"));
            router.SetMode(RouterMode.Game);
            Expect.Equal("knight:press 0", Tap(router, "e"));
        }

        [Test]
        public static void BindingsChangeAtRunTime()
        {
            using Router router = Make();
            router.EnableLayer("door");
            router.Bind("door", BindingSource.Key, "f9", "knock", passesOn: true);
            router.Bind("knight", BindingSource.Key, "f9", "wave");
            Expect.Equal("door:knock knight:wave", Tap(router, "f9"));
            router.Unbind("door", BindingSource.Key, "f9");
            Expect.Equal("knight:wave", Tap(router, "f9"));

            router.Bind("knight", BindingSource.Key, "q", "drink", Trigger.Hold, frames: 3);
            router.Key("q", true);
            Expect.Equal("0 0 1 0 0", string.Join(" ", Enumerable.Range(0, 5).Select(_ => router.EndFrame().Count)));

            using Content other = Content.Parse("[context.on_foot]\nactions = [{ action = 'interact', key = 'f' }]");
            router.Define(other);
            Expect.Equal(("", "door:use schlüssel"), (Tap(router, "e"), Tap(router, "f")));
        }

        private static Router Make()
        {
            using Content content = Content.Parse(Keys);
            return new Router(content);
        }

        private static string Tap(Router router, string key)
        {
            router.Key(key, true);
            router.Key(key, false);
            return string.Join(" ", router.EndFrame().Select(fired => $"{fired.Receiver}:{fired.Command}"));
        }
    }
}
