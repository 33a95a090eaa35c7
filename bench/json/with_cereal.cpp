// cereal's JSON archives, without indentation. It has its own forms for pointers and arrays, so it reads what it wrote.
#include <sstream>

#include <cereal/archives/json.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/polymorphic.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include "json/contest.hpp"

namespace bench {

template <class Archive, Described T>
void serialize(Archive& archive, T& object) {
  for_each_field(object, [&](std::string_view key, auto& member) { archive(cereal::make_nvp(key.data(), member)); });
}

}  // namespace bench

CEREAL_REGISTER_TYPE_WITH_NAME(bench::Mesh, "Mesh")
CEREAL_REGISTER_TYPE_WITH_NAME(bench::Light, "Light")
CEREAL_REGISTER_TYPE_WITH_NAME(bench::Actor, "Actor")
CEREAL_REGISTER_TYPE_WITH_NAME(bench::Path, "Path")
CEREAL_REGISTER_POLYMORPHIC_RELATION(bench::Node, bench::Mesh)
CEREAL_REGISTER_POLYMORPHIC_RELATION(bench::Node, bench::Light)
CEREAL_REGISTER_POLYMORPHIC_RELATION(bench::Node, bench::Actor)
CEREAL_REGISTER_POLYMORPHIC_RELATION(bench::Node, bench::Path)

namespace bench {
namespace {

class Cereal {
 public:
  template <class T>
  T read(std::string text) {
    input_.clear();
    input_.str(std::move(text));
    cereal::JSONInputArchive archive(input_);
    T object;
    serialize(archive, object);
    return object;
  }

  template <class T>
  std::string_view write(const T& object) {
    output_.seekp(0);
    {
      cereal::JSONOutputArchive archive(output_, cereal::JSONOutputArchive::Options::NoIndent());
      serialize(archive, object);
    }
    return output_.view().substr(0, static_cast<std::size_t>(output_.tellp()));
  }

 private:
  std::istringstream input_;
  std::ostringstream output_;
};

template <class T>
void enter_cereal(const Workload<T>& common) {
  static Cereal contender;
  static Workload<T> own{common.name, {}, {}, common.fingerprint};
  for (const T& object : common.objects) {
    own.objects.push_back(read_back<T>(common.fingerprint(object)));
    own.texts.emplace_back(contender.write(object));
  }
  const auto read = [](std::string_view text) { return contender.read<T>(std::string(text)); };
  enter_read("cereal", own, read, own.fingerprint);
  enter_write("cereal", own, own.objects, [](const T& object) { return contender.write(object); }, read);
}

const Entrant cereal_entrant([] {
  enter_cereal(workloads().tiny);
  enter_cereal(workloads().pose);
  enter_cereal(workloads().scene);
});

}  // namespace
}  // namespace bench
