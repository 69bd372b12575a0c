#include <lockstow/replay/detail/files/system_files.hpp>
#include <lockstow/replay/files.hpp>

#include <cerrno>

namespace lockstow {

namespace {

class FileSink : public Sink {
public:
    FileSink(File file, std::string name) : file_(std::move(file)), name_(std::move(name)) {
        static_cast<void>(std::setvbuf(file_.get(), nullptr, _IONBF, 0));
    }

    Status write(ByteSpan bytes) override {
        if (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size()) return {};
        return last_file_error(name_, "cannot write");
    }
    Status close() override {
        if (std::fclose(file_.release()) == 0) return {};
        return last_file_error(name_, "cannot write");
    }

protected:
    File file_;
    std::string name_;
};

class ReplacingSink final : public FileSink {
public:
    ReplacingSink(File file, std::string name, detail::Destination target)
        : FileSink(std::move(file), std::move(name)), target_(std::move(target)) {}

    Status close() override {
        const std::filesystem::path temporary = detail::temporary_beside(target_.path);
        Status replaced = replace_through(temporary);
        std::error_code ignored;
        if (!replaced) std::filesystem::remove(temporary, ignored);
        file_.reset();
        return replaced;
    }

private:
    Status replace_through(const std::filesystem::path& temporary) {
        const std::filesystem::perms allowed = target_.status.permissions();
        if (!detail::save_unnamed_file(file_.get(), temporary, allowed)) return last_file_error(name_, "cannot write");
        std::error_code error;
        if (std::filesystem::exists(target_.status)) std::filesystem::permissions(temporary, allowed, error);
        std::filesystem::rename(temporary, target_.path, error);
        return error ? file_error(name_, "cannot replace", error) : Status();
    }

    detail::Destination target_;
};

class MemorySink final : public Sink {
public:
    explicit MemorySink(Bytes& bytes) : bytes_(bytes) {}

    Status write(ByteSpan bytes) override {
        bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
        return {};
    }

private:
    Bytes& bytes_;
};

Result<std::unique_ptr<Sink>> sink_of(File file, const std::string& name) {
    if (!file) return last_file_error(name, "cannot write");
    return std::make_unique<FileSink>(std::move(file), name);
}

Status write_and_close(const Result<std::unique_ptr<Sink>>& sink, ByteSpan bytes) {
    if (!sink) return sink.error();
    if (Status written = (*sink)->write(bytes); !written) return written;
    return (*sink)->close();
}

/// `match.lsr` gives `match.1.lsr` for 1, and itself for 0.
std::filesystem::path numbered(std::filesystem::path path, std::uint32_t number) {
    if (number == 0) return path;
    const std::filesystem::path extension = path.has_extension() ? path.extension() : ".lsr";
    return path.replace_extension(std::to_string(number)) += extension;
}

/// Makes the file `path`, after moving any that is there to a numbered name.
///
/// A rename replaces whatever has its new name, so that name is first claimed with an empty file, which only one
/// process can make. If two race, one sets the other's new file aside, where it goes on being written.
Result<std::unique_ptr<Sink>> create_setting_aside(const std::filesystem::path& path, const std::string& name) {
    for (std::uint32_t number = 1;; ++number) {
        File file = detail::create_new_file(path);
        if (file || errno != EEXIST) return sink_of(std::move(file), name);
        const std::filesystem::path aside = numbered(path, number);
        if (!detail::create_new_file(aside)) {
            if (errno == EEXIST) continue;
            return last_file_error(name, "cannot set the earlier file aside");
        }
        std::error_code error;
        std::filesystem::rename(path, aside, error);
        if (!error) continue;
        // Windows cannot move a file that is open.
        if (error != std::errc::no_such_file_or_directory) return sink_of(open_file(aside, "wb"), utf8_of(aside));
        std::filesystem::remove(aside, error);
    }
}

bool file_holds(const std::filesystem::path& path, ByteSpan bytes) {
    std::error_code error;
    if (std::filesystem::file_size(path, error) != bytes.size() || error) return false;
    const Result<std::string> held = read_whole_file(utf8_of(path), bytes.size());
    return held && *held == as_text(bytes);
}

}  // namespace

Result<std::unique_ptr<Sink>> file_sink(const std::string& path) {
    const auto target = detail::Destination::of(path);
    if (target.is_plain()) return create_setting_aside(target.path, path);
    if (std::filesystem::is_fifo(target.status) || std::filesystem::is_socket(target.status)) {
        return Error{"it is a pipe, whose reader could hold up the match; record to a file", ErrorCode::bad_argument}
            .in(path);
    }
    return sink_of(target.open_in_place(), path);
}

Status check_file_sink(const std::string& path) {
    const auto trial = detail::Destination::of(path).is_plain() ? atomic_file_sink(path) : file_sink(path);
    return trial ? Status() : trial.error();
}

Result<std::unique_ptr<Sink>> atomic_file_sink(const std::string& path) {
    auto target = detail::Destination::of(path);
    // A rename would put a plain file in the place of a device or a pipe.
    if (!target.is_plain()) return sink_of(target.open_in_place(), path);
    File file = detail::create_unnamed_file(target.path, target.status.permissions());
    if (!file) return last_file_error(path, "cannot write");
    return std::make_unique<ReplacingSink>(std::move(file), path, std::move(target));
}

std::unique_ptr<Sink> memory_sink(Bytes& bytes) { return std::make_unique<MemorySink>(bytes); }

Status replace_file(const std::string& path, ByteSpan bytes) { return write_and_close(atomic_file_sink(path), bytes); }

Result<std::string> add_file(const std::string& path, ByteSpan bytes) {
    for (std::uint32_t number = 0;; ++number) {
        const std::filesystem::path candidate = numbered(path_of(path), number);
        const std::string name = utf8_of(candidate);
        if (file_holds(candidate, bytes)) return name;
        File file = detail::create_new_file(candidate);
        if (!file && errno == EEXIST) continue;
        if (!file) return last_file_error(name, "cannot write");
        const Status written = write_and_close(sink_of(std::move(file), name), bytes);
        if (written) return name;
        std::error_code ignored;
        std::filesystem::remove(candidate, ignored);
        return written.error();
    }
}

}  // namespace lockstow
