#include "core/connection/cluster_map.h"

#include <QByteArrayList>

#include <algorithm>
#include <array>
#include <map>

namespace tidemark {
namespace {

constexpr std::array<std::uint16_t, 256> crcTable = [] {
    constexpr unsigned xmodem = 0x1021;
    std::array<std::uint16_t, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        unsigned crc = byte << 8;
        for (int bit = 0; bit < 8; ++bit)
            crc = (crc << 1) ^ ((crc & 0x8000) != 0 ? xmodem : 0);
        table.at(byte) = static_cast<std::uint16_t>(crc);
    }
    return table;
}();

std::optional<std::pair<int, int>> rangeIn(const QByteArray& text) {
    const QByteArrayList ends = text.split('-');
    bool firstOk = false;
    bool lastOk = false;
    const std::pair range(ends.front().toInt(&firstOk), ends.back().toInt(&lastOk));
    return firstOk && lastOk && range.first <= range.second && range.second < slotCount ? std::optional(range)
                                                                                        : std::nullopt;
}

} // namespace

int slotOf(BytesView key) {
    const std::size_t open = key.find('{');
    const std::size_t close = open == BytesView::npos ? open : key.find('}', open);
    if (close != BytesView::npos && close > open + 1)
        key = key.substr(open + 1, close - open - 1);
    std::uint16_t crc = 0;
    for (const char c : key)
        crc = static_cast<std::uint16_t>(crc << 8) ^ crcTable[(crc >> 8) ^ static_cast<unsigned char>(c)];
    return crc % slotCount;
}

int ClusterMap::Member::ownedSlots() const {
    int count = 0;
    for (const auto& [first, last] : slotRanges)
        count += last - first + 1;
    return count;
}

const ClusterMap::Member* ClusterMap::myself() const {
    const auto found = std::ranges::find(members, true, &Member::isMyself);
    return found == members.end() ? nullptr : &*found;
}

Bytes ClusterMap::ownership() const {
    Bytes text;
    for (const Member& member : members)
        for (const auto& [first, last] : member.slotRanges)
            text += member.id + ' ' + std::to_string(first) + '-' + std::to_string(last) + '\n';
    return text;
}

ClusterMap parseClusterNodes(BytesView text) {
    // id ip:port@bus[,hostname] flags primary ping pong epoch link slot...
    constexpr qsizetype firstSlot = 8;
    ClusterMap map;
    std::map<int, int> claimed; // the first slot of each range, by its last
    // A slot that counted twice would hide one that has no owner.
    const auto claim = [&](int first, int last) {
        const auto next = claimed.lower_bound(first);
        return (next == claimed.end() || next->second > last) && claimed.emplace(last, first).second;
    };
    for (const QByteArray& line : QByteArrayView(text).toByteArray().split('\n')) {
        const QByteArrayList fields = line.trimmed().split(' ');
        if (fields.size() < firstSlot)
            continue;
        const QByteArrayList flags = fields[2].split(',');
        const QByteArrayList names = fields[1].split(',');
        const QByteArray address = names.front().split('@').front();
        const qsizetype colon = address.lastIndexOf(':');
        ClusterMap::Member member{
            .id = fields[0].toStdString(),
            .address = {printable(address.left(colon).toStdString()), address.mid(colon + 1).toUShort()},
            .hostName = names.value(1).contains('=') ? QString() : printable(names.value(1).toStdString()),
            .primaryId = fields[3] == "-" ? Bytes() : fields[3].toStdString(),
            .isMyself = flags.contains("myself"),
            .hasFailed = flags.contains("fail") || flags.contains("noaddr"),
            .unixTimeHeard = static_cast<double>(fields[5].toLongLong()) / 1000};
        for (const QByteArray& slot : fields.mid(firstSlot)) {
            if (const auto range = rangeIn(slot); range && claim(range->first, range->second))
                member.slotRanges.push_back(*range);
            map.isResharding = map.isResharding || slot.startsWith('[');
        }
        std::ranges::sort(member.slotRanges);
        if (!flags.contains("handshake"))
            map.members.push_back(std::move(member));
    }
    std::ranges::stable_sort(
        map.members, {}, [](const auto& m) { return m.slotRanges.empty() ? slotCount : m.slotRanges.front().first; });
    return map;
}

} // namespace tidemark
