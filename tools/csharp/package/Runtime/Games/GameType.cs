#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Lockstow
{
    /// <summary>A class of game as the native library takes it, for the length of a call that makes games.</summary>
    internal sealed unsafe class GameType : IDisposable
    {
        private static readonly LockstowGameType.Create CreateCallback = Create;
        private static readonly LockstowGameType.Destroy DestroyCallback = Destroy;
        private static readonly LockstowGameType.Step StepCallback = Step;
        private static readonly LockstowGameType.Validate ValidateCallback = Validate;
        private static readonly LockstowGameType.Predict PredictCallback = Predict;
        private static readonly LockstowGameType.RandomInput RandomInputCallback = RandomInput;

        private readonly Pins _pins = new();
        private readonly Func<Game>? _more;
        private CustomGame? _first;
        private void* _context;
        private ExceptionDispatchInfo? _failure;

        /// <summary>A tool needs <paramref name="more"/>, for the games after the first.</summary>
        public GameType(Game first, Func<Game>? more)
        {
            (_first, _more) = (Unstarted(first) as CustomGame, more);
            if (_first == null) return;
            GameInfo info = _first.Info;
            Pointer = _pins.One(new LockstowGameType
            {
                id = _pins.Text(info.Id),
                build = _pins.Text(info.Build ?? info.OneBuild),
                rules_version = Native.Unsigned(info.RulesVersion),
                frames_per_second = Native.Unsigned(info.FramesPerSecond),
                rate_seconds = Native.Unsigned(info.RateSeconds),
                inputs_are_lists = Native.Flag(info.InputsAreLists),
                uses_rules = Native.Flag(info.UsesRules),
                create = Marshal.GetFunctionPointerForDelegate(CreateCallback),
                destroy = Marshal.GetFunctionPointerForDelegate(DestroyCallback),
                step = Marshal.GetFunctionPointerForDelegate(StepCallback),
                validate = Marshal.GetFunctionPointerForDelegate(ValidateCallback),
                predict = _first.HasPredict ? Marshal.GetFunctionPointerForDelegate(PredictCallback) : default,
                random_input =
                    _first.HasRandomInput ? Marshal.GetFunctionPointerForDelegate(RandomInputCallback) : default,
                context = _context = Contexts.Add(this),
            });
        }

        /// <summary>Null for the rules alone.</summary>
        public LockstowGameType* Pointer { get; }

        /// <summary>
        /// What <c>Start</c> last threw for a tool. A tool may try a setup only to learn about the game, so this counts
        /// only if the tool failed.
        /// </summary>
        public Exception? Refusal { get; private set; }

        /// <summary><c>new TGame()</c>, but what the constructor throws comes out as it is.</summary>
        public static TGame New<TGame>() where TGame : Game, new()
        {
            try
            {
                return new TGame();
            }
            catch (System.Reflection.TargetInvocationException wrapped) when (wrapped.InnerException != null)
            {
                ExceptionDispatchInfo.Throw(wrapped.InnerException);
                throw;
            }
        }

        /// <summary>Throws the first thing that one of a tool's games threw, on whatever thread.</summary>
        public void Rethrow() => _failure?.Throw();

        public void Dispose()
        {
            _pins.Dispose();
            Contexts.Remove(ref _context);
        }

        private static Game Unstarted(Game game) =>
            game.IsNew ? game : throw new InvalidOperationException(
                "This game has started already. Make a new one each time.");

        private static void Keep(GameType? tool, Exception thrown)
        {
            if (tool == null) Callbacks.Keep(thrown);
            else Interlocked.CompareExchange(ref tool._failure, ExceptionDispatchInfo.Capture(thrown), null);
        }

        private static void Fail(IntPtr game, string reason)
        {
            fixed (byte* text = Native.Utf8(reason.Replace('\0', ' '))) Native.lockstow_fail(game, text);
        }

        [MonoPInvokeCallback(typeof(LockstowGameType.Create))]
        private static byte Create(void** context, IntPtr handle, LockstowSetup* setup)
        {
            using Callbacks.Scope scope = Callbacks.Enter();
            GameType type = (GameType)Contexts.Owner(*context);
            GameType? tool = type._more != null ? type : null;
            CustomGame? game = null;
            try
            {
                game = Interlocked.Exchange(ref type._first, null) ?? (CustomGame)Unstarted(type._more!());
                game.Tool = tool;
                game.RunStart(handle, new Setup(setup));
                *context = game.Context;
                return 1;
            }
            catch (Exception thrown)
            {
                game?.Forget();
                if (tool != null) tool.Refusal = thrown;
                else Callbacks.Keep(thrown);
                Fail(handle, thrown.Message);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(LockstowGameType.Destroy))]
        private static void Destroy(void* context) => ((CustomGame)Contexts.Owner(context)).Forget();

        [MonoPInvokeCallback(typeof(LockstowGameType.Step))]
        private static void Step(void* context, IntPtr handle, LockstowInput* inputs, nuint players)
        {
            using Callbacks.Scope scope = Callbacks.Enter();
            CustomGame game = (CustomGame)Contexts.Owner(context);
            try
            {
                game.RunStep(new Inputs(inputs, (int)players));
            }
            catch (Exception thrown)
            {
                Keep(game.Tool, thrown);
                Fail(handle, $"Step threw {thrown.GetType().Name}");
            }
        }

        [MonoPInvokeCallback(typeof(LockstowGameType.Validate))]
        private static byte Validate(void* context, IntPtr handle)
        {
            using Callbacks.Scope scope = Callbacks.Enter();
            CustomGame game = (CustomGame)Contexts.Owner(context);
            try
            {
                return Native.Flag(game.RunValidate());
            }
            catch (Exception thrown)
            {
                Keep(game.Tool, thrown);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(LockstowGameType.Predict))]
        private static byte Predict(void* context, uint player, void* last, nuint size, IntPtr writer)
        {
            using Callbacks.Scope scope = Callbacks.Enter();
            CustomGame game = (CustomGame)Contexts.Owner(context);
            try
            {
                var input = new SeatInput(new LockstowInput { present = 1, data = last, size = size });
                return Native.Flag(game.RunPredict((int)player, input, writer));
            }
            catch (Exception thrown)
            {
                Keep(game.Tool, thrown);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(LockstowGameType.RandomInput))]
        private static void RandomInput(void* context, uint player, ulong random, IntPtr writer)
        {
            using Callbacks.Scope scope = Callbacks.Enter();
            CustomGame game = (CustomGame)Contexts.Owner(context);
            try
            {
                game.RunRandomInput((int)player, new FixedRandom { Key = random }, writer);
            }
            catch (Exception thrown)
            {
                Keep(game.Tool, thrown);
            }
        }
    }
}
