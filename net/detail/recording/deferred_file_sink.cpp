#include <lockstow/net/detail/recording/deferred_file_sink.hpp>
#include <lockstow/replay/reader.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <filesystem>

namespace lockstow::net {

namespace {

/// Gives the recording of a crash a name of its own, since the program that made it is likely to be run again as it
/// was.
Status set_aside_if_incomplete(const std::string& path) {
    if (const Result<Replay> old = Replay::open(path); !old || old->complete() || old->frames() == 0) return {};
    const std::filesystem::path from = path_of(path);
    std::error_code error;
    std::filesystem::path to = from;
    for (std::uint32_t number = 1; std::filesystem::exists(to, error); ++number) {
        to = std::filesystem::path(from).replace_extension(std::to_string(number) + ".lsr");
    }
    std::filesystem::rename(from, to, error);
    if (error) return Error{"cannot set the earlier recording aside: " + error.message(), ErrorCode::io}.in(path);
    return {};
}

class DeferredFileSink final : public Sink {
public:
    DeferredFileSink(std::string path, const Timeline& timeline) : path_(std::move(path)), timeline_(timeline) {}

    Status write(ByteSpan bytes) override {
        if (file_) return file_->write(bytes);
        if (!first_) first_ = timeline_.confirmed();
        early_.insert(early_.end(), bytes.begin(), bytes.end());
        if (timeline_.confirmed() == *first_) return {};
        if (Status kept = set_aside_if_incomplete(path_); !kept) return kept;
        Result<std::unique_ptr<Sink>> opened = file_sink(path_);
        if (!opened) return opened.error();
        file_ = std::move(*opened);
        return file_->write(std::exchange(early_, {}));
    }
    Status close() override { return file_ ? file_->close() : Status(); }

private:
    std::string path_;
    const Timeline& timeline_;
    std::optional<Frame> first_;
    Bytes early_;
    std::unique_ptr<Sink> file_;
};

}  // namespace

std::unique_ptr<Sink> deferred_file_sink(std::string path, const Timeline& timeline) {
    return std::make_unique<DeferredFileSink>(std::move(path), timeline);
}

}  // namespace lockstow::net
