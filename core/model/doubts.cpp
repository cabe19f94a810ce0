#include "core/model/doubts.h"

#include "core/base/tr.h"

#include <utility>

namespace tidemark {

QString Doubt::remedy() const {
    const QString nameIt = Tr::tr("Name the deployed version and purge all but that one (--all-but VERSION).");
    return std::array{Tr::tr("Move {version} to the part of the key that changes with a deploy."),
                      Tr::tr("Grant it to this user."),
                      Tr::tr("Run it again when every node is up and settled."),
                      nameIt,
                      nameIt,
                      Tr::tr("If your application does not read from replicas, say so (--ignore-replicas)."),
                      Tr::tr("A purge waits for its end.")}
        .at(std::to_underlying(kind));
}

Doubts Doubts::aboutUse() const {
    Doubts some = *this;
    std::erase_if(
        some, [](const Doubt& doubt) { return doubt.kind == Doubt::Kind::Fork || doubt.kind == Doubt::Kind::Traits; });
    return some;
}

QString Doubts::causes() const {
    QStringList all;
    std::ranges::transform(*this, std::back_inserter(all), &Doubt::cause);
    return all.join(Tr::tr(", and "));
}

QString Doubts::remedies() const {
    QStringList all;
    std::ranges::transform(*this, std::back_inserter(all), &Doubt::remedy);
    all.removeDuplicates();
    return all.join(' ');
}

} // namespace tidemark
