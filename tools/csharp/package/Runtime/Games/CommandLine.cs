#nullable enable
using System;
using System.Linq;
using System.Runtime.ExceptionServices;

namespace Lockstow
{
    /// <summary>
    /// The whole command line for your game: <c>verify</c>, <c>bisect</c>, <c>netsim</c>, <c>host</c> and the rest.
    /// </summary>
    public static unsafe class CommandLine
    {
        private const int BadInput = 2;

        /// <summary>
        /// Call it from <c>Main</c>, and return what it gives. The tools make several games at once, some on other
        /// threads, so games must share nothing that changes. What one of them throws comes out of this, but an
        /// <see cref="ArgumentException"/> from <c>Start</c> is printed as bad input.
        /// </summary>
        public static int Run<TGame>(params string[] arguments) where TGame : Game, new() =>
            Run(GameType.New<TGame>, arguments);

        /// <summary>The same for a class whose constructor takes arguments.</summary>
        public static int Run(Func<Game> make, params string[] arguments)
        {
            Game first = make();
            using var type = new GameType(first, make);
            using var pins = new Pins();
            string program = (first as CustomGame)?.Info.Id ?? "lockstow";
            int exit = Native.lockstow_main(type.Pointer, arguments.Length + 1, pins.Texts(arguments.Prepend(program)));
            Callbacks.Rethrow();
            type.Rethrow();
            if (exit != BadInput || type.Refusal == null) return exit;
            if (type.Refusal.GetType() != typeof(ArgumentException)) ExceptionDispatchInfo.Throw(type.Refusal);
            return exit;
        }
    }

    /// <summary>The native library itself.</summary>
    public static unsafe class LockstowLibrary
    {
        /// <summary>The release, as "MAJOR.MINOR.PATCH".</summary>
        public static string Version => Native.Text(Native.lockstow_version());

        /// <summary>
        /// Throws unless this build, on this machine, gives the hashes that every other platform does.
        /// </summary>
        public static void CheckPlatform() => Native.Check(Native.lockstow_check_platform());
    }
}
