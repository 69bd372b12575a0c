#nullable enable
namespace Lockstow
{
    /// <summary>
    /// The input that a session was last told to hold. Games tell it on every frame, and it seldom changes, so most of
    /// those calls need not reach the library.
    /// </summary>
    internal unsafe struct LastHold
    {
        private const int Room = 64;

        private fixed byte _bytes[Room];
        private int _size, _local;
        private bool _known;

        public bool Is(int local, byte* bytes, int size)
        {
            if (!_known || local != _local || size != _size) return false;
            for (int at = 0; at < size; ++at)
            {
                if (bytes[at] != _bytes[at]) return false;
            }
            return true;
        }

        public void Set(int local, byte* bytes, int size)
        {
            (_known, _local, _size) = (size <= Room, local, size);
            for (int at = 0; _known && at < size; ++at) _bytes[at] = bytes[at];
        }

        public void Forget() => _known = false;
    }
}
