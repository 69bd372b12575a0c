#nullable enable
using System;
using System.Collections.Generic;

namespace Lockstow
{
    /// <summary>Something that happened to a session, such as a player who left.</summary>
    public sealed unsafe class Notice
    {
        private readonly string _text;

        internal Notice(LockstowNotice raw)
        {
            (Kind, Peer, Player, _text) =
                (raw.kind, raw.peer, SessionSettings.Optional(raw.player), Native.Text(raw.text));
            Frame = raw.frame != Native.LOCKSTOW_NONE ? raw.frame : null;
            Desync = raw.desync != null ? new Desync(raw.frame, raw.desync) : null;
        }

        public NoticeKind Kind { get; }

        /// <summary>Null if this kind has none.</summary>
        public uint? Frame { get; }

        /// <summary>Null if this kind has none.</summary>
        public int? Player { get; }

        /// <summary>0 if this kind has none.</summary>
        public ulong Peer { get; }

        /// <summary>Null for any other kind.</summary>
        public Desync? Desync { get; }

        /// <summary>All of it in words, for a log.</summary>
        public override string ToString() => _text;
    }

    /// <summary>The first frame on which two peers differ.</summary>
    public sealed unsafe class Desync
    {
        internal Desync(uint frame, LockstowDesync* raw)
        {
            (Frame, InputsDiffer, Finding) = (frame, raw->inputs_differ != 0, raw->finding);
            (Cause, Explanation, Problem) =
                (Native.Text(raw->cause), Native.Text(raw->explanation), Native.Text(raw->problem));
            (Here, There) = (new DesyncSide(raw->a), new DesyncSide(raw->b));
            var fields = new DesyncField[(int)raw->field_count];
            for (int at = 0; at < fields.Length; ++at) fields[at] = new DesyncField(raw->fields[at]);
            Fields = fields;
        }

        public uint Frame { get; }
        public bool InputsDiffer { get; }
        public IReadOnlyList<DesyncField> Fields { get; }

        /// <summary>The label or command that last wrote the first field; empty if it cannot be known.</summary>
        public string Cause { get; }

        public DesyncFinding Finding { get; }

        /// <summary>The finding in words.</summary>
        public string Explanation { get; }

        /// <summary>Why fields or files are missing; empty if none are.</summary>
        public string Problem { get; }

        public DesyncSide Here { get; }
        public DesyncSide There { get; }
    }

    /// <summary>A field that differs. A side's value is null where it has no such field.</summary>
    public sealed unsafe class DesyncField
    {
        internal DesyncField(LockstowDesyncField raw) =>
            (Path, Here, There) = (Native.Text(raw.path), Native.TextOrNull(raw.a), Native.TextOrNull(raw.b));

        /// <summary>Such as "state.fighters[1].health".</summary>
        public string Path { get; }

        public string? Here { get; }
        public string? There { get; }
    }

    /// <summary>One of the two peers in a desync.</summary>
    public sealed unsafe class DesyncSide
    {
        internal DesyncSide(LockstowDesyncSide raw) => (Rerun, Build, Toolchain, ReportFile) =
            (raw.rerun, Native.Text(raw.build), Native.Text(raw.toolchain), Native.TextOrNull(raw.report_file));

        /// <summary>What it got when it ran the bad frame again.</summary>
        public Rerun Rerun { get; }

        /// <summary>Its <see cref="GameInfo.Build"/>.</summary>
        public string Build { get; }

        /// <summary>The compiler, platform and options of its native library.</summary>
        public string Toolchain { get; }

        /// <summary>Null if none was written.</summary>
        public string? ReportFile { get; }
    }
}
