package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.model.Update;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Cuts a task whose logic is one huge web into stages, which compile at the same time and in little memory. A stage has consecutive
 * nodes, and stores those that later stages need. The last has the task's updates.
 */
final class Stages {
    private Stages() {}

    static List<Share> of(List<Share> shares, int stageNodes) {
        List<Share> all = new ArrayList<>();
        for (Share share : shares) all.addAll(cut(share, stageNodes));
        return all;
    }

    private static List<Share> cut(Share whole, int stageNodes) {
        List<Cone.Facts> nodes = new Cone(whole).computed;
        if (nodes.size() < 2 * stageNodes) return List.of(whole);
        List<Share> stages = new ArrayList<>();
        Map<Node, Share> owners = new HashMap<>();
        Map<Node, Slot> passed = new HashMap<>();
        int count = nodes.size() / stageNodes;
        for (int k = 0; k < nodes.size(); k++) {
            int stage = (int) ((long) k * count / nodes.size());
            if (stage == stages.size())
                stages.add(stage == count - 1 ? whole : new Share(whole.name + " stage " + stage, whole.lane));
            owners.put(nodes.get(k).node, stages.getLast());
        }
        Map<Node, Slot> imports = Map.copyOf(whole.imports);
        List<Node> roots = new ArrayList<>();
        for (Update update : whole.updates) roots.addAll(update.roots());
        for (Node root : roots) take(whole, root, owners, passed);
        for (Cone.Facts facts : nodes) {
            Share stage = owners.getOrDefault(facts.node, whole);
            for (int k = 0; k < facts.node.arity(); k++) {
                Node operand = facts.node.operand(k);
                Slot slot = imports.get(operand);
                if (slot != null) stage.imports.put(operand, slot);
                else take(stage, operand, owners, passed);
            }
        }
        return stages;
    }

    private static void take(Share stage, Node node, Map<Node, Share> owners, Map<Node, Slot> passed) {
        Share owner = owners.getOrDefault(node, stage);
        if (owner != stage) stage.imports.put(node, passed.computeIfAbsent(node, owner::export));
    }
}
