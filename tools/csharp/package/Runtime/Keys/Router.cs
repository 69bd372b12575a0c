#nullable enable
using System;
using System.Collections.Generic;

namespace Lockstow
{
    /// <summary>
    /// Turns one player's keys and sticks into actions, axes and commands, by the bindings in content. Report keys as
    /// they come, and call <see cref="EndFrame"/> once a frame.
    /// </summary>
    public sealed unsafe class Router : NativeObject
    {
        private const int Room = 192;
        private static readonly Native.ListCall<LockstowFired> FetchFired = Native.lockstow_router_fired;

        private readonly List<KnownName> _names = new();
        private LockstowFired[] _rawFired = new LockstowFired[8];
        private Fired[] _fired = new Fired[8];

        /// <summary>Make one for each local player.</summary>
        public Router(Content content)
        {
            IntPtr handle;
            Own(Native.lockstow_router_new(content.Handle, &handle), &handle);
        }

        /// <summary>
        /// Reports a press or a release. A key that is down already, as with auto-repeat, does nothing.
        /// </summary>
        public void Key(string key, bool down)
        {
            fixed (byte* name = Native.Utf8(key, stackalloc byte[Room]))
            {
                Native.Check(Native.lockstow_router_key(Handle, name, Native.Flag(down)));
            }
        }

        /// <summary>
        /// One direction of a stick, or an analogue trigger, from -1 to 1. It drives axes and fires nothing.
        /// </summary>
        public void Stick(string stick, Fixed value)
        {
            fixed (byte* name = Native.Utf8(stick, stackalloc byte[Room]))
            {
                Native.Check(Native.lockstow_router_stick(Handle, name, value.Raw));
            }
        }

        /// <summary>
        /// For when the window loses focus: releases every key, with no taps, and centres every stick.
        /// </summary>
        public void ReleaseAll() => Native.Check(Native.lockstow_router_release_all(Handle));

        /// <summary>
        /// Ends the frame, and gives what fired in it, in order. The list lasts until the next one is ended.
        /// </summary>
        public ArraySegment<Fired> EndFrame()
        {
            Native.Check(Native.lockstow_router_end_frame(Handle));
            int count = Native.Fetch(Handle, FetchFired, ref _rawFired).Count;
            if (_fired.Length < count) _fired = new Fired[_rawFired.Length];
            for (int at = 0; at < count; ++at)
            {
                LockstowFired raw = _rawFired[at];
                _fired[at] =
                    new Fired(Name(raw.action), Name(raw.key), raw.trigger, Name(raw.receiver), Name(raw.command));
            }
            return new(_fired, 0, count);
        }

        /// <summary>With a layer, only what that layer's bindings receive.</summary>
        public Fixed Axis(string axis, string? layer = null)
        {
            long value;
            fixed (byte* name = Native.Utf8(axis, stackalloc byte[Room]),
                only = Native.Utf8(layer, stackalloc byte[Room]))
            {
                Native.Check(Native.lockstow_router_axis(Handle, name, only, &value));
            }
            return Fixed.FromRaw(value);
        }

        /// <summary>Whether a key that stands for the action is down.</summary>
        public bool IsHeld(string action, string? layer = null)
        {
            byte held;
            fixed (byte* name = Native.Utf8(action, stackalloc byte[Room]),
                only = Native.Utf8(layer, stackalloc byte[Room]))
            {
                Native.Check(Native.lockstow_router_held(Handle, name, only, &held));
            }
            return held != 0;
        }

        /// <summary>The way that the key would go if it went down now, in words, for debugging.</summary>
        public string Trace(string key)
        {
            using var pins = new Pins();
            return Native.Text(
                (text, room, size) => Native.lockstow_router_trace(Handle, pins.Text(key), text, room, size));
        }

        /// <summary>Chooses whether keys go to the game's layers, the UI's widgets or both.</summary>
        public void SetMode(RouterMode mode) => Native.Check(Native.lockstow_router_set_mode(Handle, (uint)mode));

        /// <summary>Call it when the UI's focus moves, with the widgets from the root to the focused one.</summary>
        public void SetFocus(params string[] widgets)
        {
            using var pins = new Pins();
            Native.Check(Native.lockstow_router_set_focus(Handle, pins.Texts(widgets), (nuint)widgets.Length));
        }

        public void EnableLayer(string layer, bool enabled = true)
        {
            fixed (byte* name = Native.Utf8(layer))
            {
                Native.Check(Native.lockstow_router_enable_layer(Handle, name, Native.Flag(enabled)));
            }
        }

        public void EnableContext(string context, bool enabled = true)
        {
            fixed (byte* name = Native.Utf8(context))
            {
                Native.Check(Native.lockstow_router_enable_context(Handle, name, Native.Flag(enabled)));
            }
        }

        /// <summary>
        /// Gives a layer a claim on an action, an axis or a bare key. The command is handed back when it fires. The
        /// trigger and its frames are for a bare key. With <paramref name="passesOn"/>, later layers see the key too.
        /// </summary>
        public void Bind(
            string layer, BindingSource source, string name, string? command = null, Trigger trigger = Trigger.Pressed,
            int frames = 0, bool passesOn = false)
        {
            using var pins = new Pins();
            var binding = new LockstowBinding
            {
                source = (uint)source,
                name = pins.Text(name),
                command = pins.Text(command),
                trigger = (uint)trigger,
                frames = Native.Unsigned(frames),
                passes_on = Native.Flag(passesOn),
            };
            Native.Check(Native.lockstow_router_bind(Handle, pins.Text(layer), &binding));
        }

        /// <summary>Removes the layer's bindings of that action, axis or key.</summary>
        public void Unbind(string layer, BindingSource source, string name)
        {
            using var pins = new Pins();
            Native.Check(Native.lockstow_router_unbind(Handle, pins.Text(layer), (uint)source, pins.Text(name)));
        }

        /// <summary>Adds the contexts, layers and widgets of some content, in place of any of the same names.</summary>
        public void Define(Content content) => Native.Check(Native.lockstow_router_define(Handle, content.Handle));

        private protected override Status Free(IntPtr handle) => Native.lockstow_router_free(handle);

        /// <summary>The same few names fire again and again, so each becomes a string once.</summary>
        private string Name(byte* text)
        {
            foreach (KnownName known in _names)
            {
                if (known.Is(text)) return known.Text;
            }
            _names.Add(new KnownName(Native.Text(text)));
            return _names[^1].Text;
        }

        private sealed class KnownName
        {
            private readonly byte[] _bytes;

            public KnownName(string text) => (Text, _bytes) = (text, Native.Utf8(text)!);

            public string Text { get; }

            public bool Is(byte* text)
            {
                for (int at = 0; text[at] == _bytes[at]; ++at)
                {
                    if (text[at] == 0) return true;
                }
                return false;
            }
        }
    }

    /// <summary>An action, or a bare key's binding, whose trigger was met.</summary>
    public readonly struct Fired
    {
        internal Fired(string action, string key, Trigger trigger, string receiver, string command) =>
            (Action, Key, Trigger, Receiver, Command) = (action, key, trigger, receiver, command);

        /// <summary>Empty for a bare key.</summary>
        public string Action { get; }

        public string Key { get; }
        public Trigger Trigger { get; }

        /// <summary>The layer or widget that bound it; empty if none did.</summary>
        public string Receiver { get; }

        /// <summary>The binding's, for this player's input; it may be empty.</summary>
        public string Command { get; }
    }
}
